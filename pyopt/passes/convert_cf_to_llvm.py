"""Lowers branches and assertions to the llvm dialect.

    cf.assert %ok, "out of range"

becomes

      llvm.cond_br %ok, ^rest, ^failure
    ^rest:
      ...
    ^failure:
      llvm.call @puts(%message) : (!llvm.ptr) -> ()
      llvm.call @abort() : () -> ()
      llvm.unreachable

A branch also converts the arguments of the blocks that it leads to. Run `--convert-scf-to-cf` first: an assertion in
a region of one block stays.
"""

from pyopt.conversions.llvm.conversion import IndexBitwidth, convert_to_llvm, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertControlFlowToLLVMPass")
def convert_cf_to_llvm(op: Op, *, index_bitwidth: IndexBitwidth = 0) -> None:
    convert_to_llvm(op, patterns_of("cf"), LlvmTypes.at(op, index_bitwidth))
