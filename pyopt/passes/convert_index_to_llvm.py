"""Lowers the index dialect to the llvm dialect.

    %sum = index.add %i, %j

becomes

    %sum = llvm.add %i, %j : i64
"""

from pyopt.conversions.llvm.conversion import IndexBitwidth, convert_to_llvm, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertIndexToLLVMPass", parallel=True)
def convert_index_to_llvm(op: Op, *, index_bitwidth: IndexBitwidth = 0) -> None:
    types = LlvmTypes.at(op, index_bitwidth)
    convert_to_llvm(op, patterns_of("index"), types, illegal=["index"], helpers=patterns_of("arith"))
