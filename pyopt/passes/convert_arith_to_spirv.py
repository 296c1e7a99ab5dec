"""Lowers the arith dialect to SPIR-V. An op that has no lowering for the target is an error.

    %sum = arith.addi %a, %b : index

becomes

    %0 = builtin.unrealized_conversion_cast %a : index to i32
    %1 = builtin.unrealized_conversion_cast %b : index to i32
    %sum = spirv.IAdd %0, %1 : i32

The nearest `spirv.target_env` decides which types there are. An integer that the target lacks lies in the low bits of
an i32. Arithmetic on a float that it lacks is an error, since f32 would round differently; `exact=false` allows it.
"""

from pyopt.conversions.spirv import arith
from pyopt.conversions.spirv.conversion import EmulateFloats, EmulateNarrow, Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.math.direct import absolute_value
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertArithToSPIRVPass", parallel=True)
def convert_arith_to_spirv(
    op: Op,
    *,
    exact: Exact = True,
    use_64bit_index: WideIndex = False,
    emulate_lt_32_bit_scalar_types: EmulateNarrow = True,
    emulate_unsupported_float_types: EmulateFloats = True,
) -> None:
    options = TypeOptions(exact, use_64bit_index, emulate_lt_32_bit_scalar_types, emulate_unsupported_float_types)
    patterns = [*arith.PATTERNS, absolute_value]  # which rounding f64 to f16 needs
    convert_to_spirv(op, ["arith"], patterns, options, complete=True)
