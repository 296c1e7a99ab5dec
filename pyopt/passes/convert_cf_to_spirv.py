"""Lowers the branches of the cf dialect to SPIR-V, with the arguments of their targets.

    cf.br ^loop(%i : index)

becomes

    spirv.Branch ^loop(%0 : i32)

The branches get no structure, which OpenCL accepts. A shader needs `--convert-scf-to-spirv`.
"""

from pyopt.conversions.spirv import cf
from pyopt.conversions.spirv.conversion import EmulateFloats, EmulateNarrow, Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertControlFlowToSPIRVPass", parallel=True)
def convert_cf_to_spirv(
    op: Op,
    *,
    exact: Exact = True,
    use_64bit_index: WideIndex = False,
    emulate_lt_32_bit_scalar_types: EmulateNarrow = True,
    emulate_unsupported_float_types: EmulateFloats = True,
) -> None:
    options = TypeOptions(exact, use_64bit_index, emulate_lt_32_bit_scalar_types, emulate_unsupported_float_types)
    convert_to_spirv(op, ["cf"], cf.PATTERNS, options)
