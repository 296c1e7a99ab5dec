"""Lowers functions, calls and returns to SPIR-V.

    func.func @f(%i: index, %t: tensor<2x4xf32>) -> index

becomes

    spirv.func @f(%i: i32, %t: !spirv.array<8 x f32>) -> i32 "None"

A function stays if it has several results, or a type that the nearest `spirv.target_env` lacks. A memref needs a
storage class, which `--map-memref-spirv-storage-class` gives it.
"""

from pyopt.conversions.spirv import func
from pyopt.conversions.spirv.conversion import EmulateFloats, EmulateNarrow, Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.ir.traits import SymbolTable
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertFuncToSPIRVPass")
def convert_func_to_spirv(
    op: Op,
    *,
    exact: Exact = True,
    use_64bit_index: WideIndex = False,
    emulate_lt_32_bit_scalar_types: EmulateNarrow = True,
    emulate_unsupported_float_types: EmulateFloats = True,
) -> None:
    options = TypeOptions(exact, use_64bit_index, emulate_lt_32_bit_scalar_types, emulate_unsupported_float_types)
    if op.has(SymbolTable):  # a function alone can't change its signature
        convert_to_spirv(op, ["func"], func.PATTERNS, options)
