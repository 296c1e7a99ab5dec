"""Lowers all dialects that have a lowering to the llvm dialect, in one step.

    func.func @twice(%m: memref<index>) -> index {
      %0 = memref.load %m[] : memref<index>
      %1 = arith.addi %0, %0 : index

becomes

    llvm.func @twice(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64) -> i64 {
      ...
      %0 = llvm.load %start : !llvm.ptr -> i64
      %1 = llvm.add %0, %0 : i64

It applies the patterns of the `--convert-*-to-llvm` passes and of `--finalize-memref-to-llvm`, with their default
options, and needs no casts between them. Other ops stay; `--explain` says why.
"""

from typing import Annotated

from pyopt.conversions.llvm.conversion import convert_to_llvm as convert
from pyopt.conversions.llvm.conversion import convertible_dialects, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.conversions.nvvm.kernels import KERNEL_PATTERNS
from pyopt.conversions.nvvm.types import NvvmTypes
from pyopt.conversions.nvvm.wmma import matrix_patterns
from pyopt.dialects import gpu, nvvm
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError, did_you_mean


@define_pass(title="ConvertToLLVMPass")
def convert_to_llvm(
    op: Op,
    *,
    filter_dialects: Annotated[tuple[str, ...], "Lower only these dialects."] = (),
    dynamic: Annotated[bool, "Lower a gpu.module with an #nvvm.target to the nvvm dialect too."] = False,
    allow_pattern_rollback: Annotated[bool, "Has no effect; mlir-opt has it."] = True,
) -> None:
    known = convertible_dialects()
    for name in filter_dialects:
        if name not in known:
            hint = did_you_mean(name, known) or f"; there is one for: {', '.join(known)}"
            raise UsageError(f"there is no lowering to LLVM for the dialect '{name}'{hint}")
    patterns = patterns_of(*filter_dialects or known)
    for module in op.walk(gpu.Module) if dynamic else ():
        if any(isinstance(target, nvvm.Target) for target in module.targets or ()):
            convert(module, [*matrix_patterns(True), *KERNEL_PATTERNS, *patterns], NvvmTypes(), legal=["nvvm"])
    convert(op, patterns, LlvmTypes.at(op), helpers=patterns_of("arith"))
