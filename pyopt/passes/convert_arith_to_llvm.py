"""Lowers the arith dialect to the llvm dialect.

    %sum = arith.addi %a, %b : index

becomes

    %0 = builtin.unrealized_conversion_cast %a : index to i64
    %1 = builtin.unrealized_conversion_cast %b : index to i64
    %sum = llvm.add %0, %1 : i64

The casts cancel once the ops around them are lowered too; `--reconcile-unrealized-casts` then removes them. An op on
a vector of several dimensions becomes one op for each row. Ops on tensors stay, and so does arithmetic on floats that
LLVM lacks. `--explain` says why an op stayed.
"""

from pyopt.conversions.llvm.conversion import IndexBitwidth, convert_to_llvm, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ArithToLLVMConversionPass", parallel=True)
def convert_arith_to_llvm(op: Op, *, index_bitwidth: IndexBitwidth = 0) -> None:
    convert_to_llvm(op, patterns_of("arith"), LlvmTypes.at(op, index_bitwidth))
