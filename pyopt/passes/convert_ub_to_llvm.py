"""Lowers poison to the llvm dialect.

    %p = ub.poison : index

becomes

    %p = llvm.mlir.poison : i64
"""

from pyopt.conversions.llvm.conversion import IndexBitwidth, convert_to_llvm, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="UBToLLVMConversionPass", parallel=True)
def convert_ub_to_llvm(op: Op, *, index_bitwidth: IndexBitwidth = 0) -> None:
    convert_to_llvm(op, patterns_of("ub"), LlvmTypes.at(op, index_bitwidth))
