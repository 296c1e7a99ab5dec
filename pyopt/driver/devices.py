"""Opens a device, and compiles a function for it."""

import importlib
from collections.abc import Mapping
from typing import NamedTuple

from pyopt.dialects import func, gpu, linalg
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.kernels import KernelCompiler, LongLoopCompiler
from pyopt.driver.output import show
from pyopt.driver.settings import Request, Settings
from pyopt.driver.terminal.progress import PassProgress
from pyopt.interpreter.calling import calls
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.passes.record_signatures import SIGNATURE
from pyopt.rewrite.composites import stage
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import UsageError
from pyopt.support.printouts import printing_to
from pyopt.targets.devices import Device
from pyopt.transforms.mapping.loop_budget import is_lavapipe


class Target(NamedTuple):
    """`device` is a class, as `module:name`. `dialect` is that of the kernels once `pipeline` has lowered them."""

    device: str
    pipeline: str
    dialect: str


TARGETS = {
    "vulkan": Target("pyopt.targets.vulkan:VulkanDevice", "linalg-to-spirv-pipeline", "spirv"),
    "cuda": Target("pyopt.targets.cuda:CudaDevice", "linalg-to-nvvm-pipeline", "llvm"),
}


def open_device(name: str) -> Device:
    if name in ("cpu", "interpreter"):
        advice = "`pyopt-run --device cpu` compiles for the CPU, and `module.run` interprets"
        raise UsageError(f"can compile only for {' and '.join(map(repr, TARGETS))} here; {advice}")
    if name not in TARGETS:
        raise UsageError(f"can't compile for the device {name!r}; choose from {', '.join(map(repr, TARGETS))}")
    module, _, kind = TARGETS[name].device.partition(":")
    device: Device = getattr(importlib.import_module(module), kind)()
    return device


def choose_function(functions: Mapping[str, FunctionLike], name: str | None, how: str) -> FunctionLike:
    """Without a name: the only public function, not counting kernels and wrappers, or else the one called `main`."""
    if name is not None:
        return calls.find_function(functions, name)
    candidates = [it for it in functions.values() if it.is_public] or list(functions.values())
    candidates = [it for it in candidates if SIGNATURE in it.attributes] or candidates
    if hosts := [it for it in candidates if it.walk(gpu.LaunchFunc)]:
        candidates = [it for it in candidates if it.parent_op is hosts[0].parent_op]
    candidates = [it for it in candidates if it.sym_name == "main"] or candidates
    if len(candidates) != 1:
        raise UsageError(f"choose a function {how}; the file defines: {', '.join(functions) or 'none'}")
    return candidates[0]


def compile_for(function: FunctionLike, name: str, device: Device, options: str) -> None:
    """Functions that this one doesn't call are dropped first: they would cost time, and might not compile."""
    if not isinstance(function, func.Func) or len(calls.input_types(function)) != len(function.signature.inputs):
        raise UsageError(f"@{function.sym_name} is a kernel; a device needs a func.func of linalg ops or of launches")
    root, target = function.top_level_op, TARGETS[name]
    if any(op.dialect == target.dialect for op in root.walk()) and root.walk(gpu.LaunchFunc):
        return
    function.set_attribute("sym_visibility", None)
    reached, symbols = [function], Symbols()
    for caller in reached:
        callees = [symbols.lookup(call, call.callee) for call in caller.walk(func.Call)]
        reached += [it for it in callees if isinstance(it, func.Func) and it not in reached]
    for other in root.walk(func.Func):
        if other not in reached and not other.enclosing(gpu.Module):
            other.erase()
    if any(caller.walk(gpu.GridLaunch) for caller in reached):
        if not any(caller.walk(linalg.Structured) for caller in reached):
            _compile_kernels(root, name, device, options)
            return
        _outline(root)
    _, defaults = stage(target.pipeline, **device.properties)
    given = [word.partition("=")[0] for word in options.split()]
    stated = [f"{key}={value}" for key, value in defaults.items() if key not in given]
    run_pipeline(root, target.pipeline, " ".join([*stated, options]))
    if is_lavapipe(device.name):
        device.specialize = LongLoopCompiler(lambda root: run_pipeline(root, "gpu-to-spirv-pipeline", ""))


def _compile_kernels(root: Op, name: str, device: Device, options: str) -> None:
    """For hand-written ones. Vulkan must know the size of a block and the strides of buffers, so it waits for those."""
    if name == "cuda":
        run_pipeline(root, "gpu-to-nvvm-pipeline", options)
    elif options:
        raise UsageError("--gpu-to-spirv-pipeline, which compiles hand-written kernels, has no options")
    else:
        _outline(root)
        run_pipeline(root, "lower-kernel-assertions", "")
        device.specialize = KernelCompiler(lambda root, name: run_pipeline(root, name, ""), "gpu-to-spirv-pipeline")


def _outline(root: Op) -> None:
    for name in ("gpu-launch-sink-index-computations", "gpu-kernel-outlining"):
        run_pipeline(root, name, "")


def run_pipeline(root: Op, name: str, options: str) -> None:
    with printing_to(show):
        PassManager([PassProgress()]).run(Pipeline(Settings([Request(name, options)])).for_root(root).items, root)
