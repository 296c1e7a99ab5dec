"""Lowers the ub dialect to SPIR-V.

    %x = ub.poison : index

becomes

    %x = spirv.Undef : i32
"""

from pyopt.conversions.spirv import ub
from pyopt.conversions.spirv.conversion import Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="UBToSPIRVConversionPass", parallel=True)
def convert_ub_to_spirv(op: Op, *, exact: Exact = True, use_64bit_index: WideIndex = False) -> None:
    convert_to_spirv(op, ["ub"], ub.PATTERNS, TypeOptions(exact, use_64bit_index))
