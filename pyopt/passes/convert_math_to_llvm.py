"""Lowers the math dialect to LLVM's intrinsics.

    %r = math.rsqrt %x : f32

becomes

    %one = llvm.mlir.constant(1.0 : f32) : f32
    %root = llvm.intr.sqrt(%x) : (f32) -> f32
    %r = llvm.fdiv %one, %root : f32

`log1p` and `expm1` stay accurate for small arguments, which takes more ops than mlir-opt's `log(1 + x)` and
`exp(x) - 1`; the fast-math flag `afn` gives those. Ops without an intrinsic, such as `erf`, stay for
`--convert-math-to-libm`, and `ipowi` for `--convert-math-to-funcs`.
"""

from typing import Annotated

from pyopt.conversions.llvm.conversion import convert_to_llvm, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.dialects import math
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertMathToLLVMPass", parallel=True)
def convert_math_to_llvm(
    op: Op, *, approximate_log1p: Annotated[bool, "Lower log1p too. If not, it stays."] = True
) -> None:
    kept = () if approximate_log1p else (math.Log1p,)
    convert_to_llvm(op, patterns_of("math"), LlvmTypes.at(op), legal=kept, helpers=patterns_of("arith"))
