"""Lowers the math dialect to SPIR-V, as far as the nearest `spirv.target_env` allows.

    %y = math.sin %x : f32

becomes, for OpenCL,

    %y = spirv.CL.sin %x : f32

GLSL leaves its functions open at zero, infinity and NaN, and lets many lose half of their digits. So for a shader,
most become formulas of plain arithmetic. `exact=false` gives the `spirv.GL` ops, as mlir-opt does.
"""

from pyopt.conversions.spirv import arith
from pyopt.conversions.spirv.conversion import Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.math import math_patterns
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertMathToSPIRVPass", parallel=True)
def convert_math_to_spirv(op: Op, *, exact: Exact = True, use_64bit_index: WideIndex = False) -> None:
    convert_to_spirv(op, ["math"], [*math_patterns(exact), *arith.PATTERNS], TypeOptions(exact, use_64bit_index))
