"""Lowers complex arithmetic to the llvm dialect, where a number is a struct of its two parts.

    %real = complex.re %number : complex<f32>

becomes

    %real = llvm.extractvalue %number[0] : !llvm.struct<(f32, f32)>

Powers, roots, logarithms and trigonometry have no lowering, and are an error.
"""

from typing import Annotated, Literal

from pyopt.conversions.llvm import complex
from pyopt.conversions.llvm.conversion import convert_to_llvm
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertComplexToLLVMPass", parallel=True)
def convert_complex_to_llvm(
    op: Op,
    *,
    complex_range: Annotated[
        Literal["improved", "basic", "none"],
        "With basic or none, quotients and magnitudes square the parts, which may overflow or vanish.",
    ] = "improved",
) -> None:
    convert_to_llvm(op, complex.patterns(complex_range == "improved"), LlvmTypes.at(op), illegal=["complex"])
