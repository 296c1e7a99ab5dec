"""Lowers the index dialect to SPIR-V.

    %sum = index.add %i, %j

becomes

    %sum = spirv.IAdd %0, %1 : i32
"""

from pyopt.conversions.spirv import arith, index
from pyopt.conversions.spirv.conversion import Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertIndexToSPIRVPass", parallel=True)
def convert_index_to_spirv(op: Op, *, exact: Exact = True, use_64bit_index: WideIndex = False) -> None:
    patterns = [*index.PATTERNS, *arith.PATTERNS]
    convert_to_spirv(op, ["index"], patterns, TypeOptions(exact, use_64bit_index), complete=True, checks_ops=exact)
