"""Adds an NVIDIA chip to the targets of each `gpu.module`.

    gpu.module @kernels {

becomes, with `chip=sm_90 O=3`,

    gpu.module @kernels [#nvvm.target<O = 3, chip = "sm_90">] {

`pyopt-translate --mlir-to-ptx` compiles for that chip, unless `--arch` names another.
"""

from typing import Annotated

from pyopt.dialects import nvvm
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DictAttr, StringAttr
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.device_targets import ModulePattern, attach_target


@define_pass(title="GpuNVVMAttachTarget")
def nvvm_attach_target(
    op: Op,
    *,
    module: ModulePattern = "",
    triple: Annotated[str, "LLVM's name for the target."] = "nvptx64-nvidia-cuda",
    chip: Annotated[str, "The architecture."] = "sm_50",
    features: Annotated[str, "LLVM's features, such as +ptx80."] = "",
    O: Annotated[int, "The level of optimization, from 0 to 3."] = 2,  # noqa: E741 (upstream's name)
    fast: Annotated[bool, "Ask for fast math."] = False,
    ftz: Annotated[bool, "Ask for subnormal numbers to be flushed to zero."] = False,
    l: Annotated[tuple[str, ...], "Bitcode libraries to link."] = (),  # noqa: E741 (upstream's name)
    ptxas_cmd_options: Annotated[str, "Options for ptxas, with spaces between them."] = "",
) -> None:
    flags: dict[str, Attribute] = {name: UNIT for name, is_set in (("fast", fast), ("ftz", ftz)) if is_set}
    if words := ptxas_cmd_options.split():
        flags["ptxas-cmd-options"] = ArrayAttr(tuple(map(StringAttr, words)))
    link = ArrayAttr(tuple(map(StringAttr, l))) if l else None
    try:
        target = nvvm.Target(O, triple, chip, features, DictAttr.of(flags) if flags else None, link)
    except ValueError as reason:
        raise UsageError(str(reason)) from None
    attach_target(op, target, module)
