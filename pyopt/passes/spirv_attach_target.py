"""Adds a SPIR-V environment to the targets of each `gpu.module`.

    gpu.module @kernels {

becomes, with `ver=v1.3 caps=Shader,Int64`,

    gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int64], []>, #spirv.resource_limits<>>] {

The conversions to SPIR-V take the first such target as the module's `spirv.target_env`.
"""

from collections.abc import Collection, Iterable
from typing import Annotated

from pyopt.dialects import spirv
from pyopt.dialects.spirv.features import VERSIONS, capabilities, extensions
from pyopt.dialects.spirv.target_env import APIS, DEVICE_TYPES, VENDORS
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError, did_you_mean
from pyopt.transforms.device_targets import ModulePattern, attach_target


@define_pass(title="GpuSPIRVAttachTarget")
def spirv_attach_target(
    op: Op,
    *,
    module: ModulePattern = "",
    ver: Annotated[str, "The version of SPIR-V."] = "v1.0",
    caps: Annotated[tuple[str, ...], "The capabilities."] = (),
    exts: Annotated[tuple[str, ...], "The extensions."] = (),
    client_api: Annotated[str, "Vulkan, OpenCL, Metal or WebGPU."] = "Unknown",
    vendor: Annotated[str, "Who makes the device."] = "Unknown",
    device_type: Annotated[str, "CPU, DiscreteGPU, IntegratedGPU or Other."] = "Unknown",
    device_id: Annotated[int, "The vendor's number for the device. A negative one is unknown."] = -1,
) -> None:
    _check("version", [ver], VERSIONS)
    _check("capability", caps, capabilities())
    _check("extension", exts, extensions())
    _check("client API", [client_api], APIS)
    _check("vendor", [vendor], VENDORS)
    _check("device type", [device_type], DEVICE_TYPES)
    device = {"api": client_api, "vendor": vendor, "device_type": device_type}
    target = spirv.TargetEnv(spirv.Vce(ver, caps, exts)).replace(
        **device, device_id=None if device_id < 0 else device_id
    )
    attach_target(op, target, module)


def _check(noun: str, words: Iterable[str], known: Collection[str]) -> None:
    for word in words:
        if word not in known:
            raise UsageError(f"SPIR-V has no {noun} '{word}'{did_you_mean(word, known)}")
