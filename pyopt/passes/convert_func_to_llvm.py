"""Lowers functions, calls and returns to the llvm dialect.

    func.func @f(%m: memref<?xf32>) -> (f32, index)

becomes

    llvm.func @f(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64)
        -> !llvm.struct<(f32, i64)>

A function with the attribute `llvm.emit_c_interface` also gets a wrapper `_mlir_ciface_f`, which takes each memref as
a pointer to its descriptor. One with `llvm.bareptr` takes bare pointers, as all do with the option. `llvm.linkage`,
`llvm.readnone` and `func.varargs` become properties of the llvm.func.
"""

from typing import Annotated

from pyopt.conversions.llvm.conversion import IndexBitwidth, convert_to_llvm, patterns_of
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertFuncToLLVMPass")
def convert_func_to_llvm(
    op: Op,
    *,
    index_bitwidth: IndexBitwidth = 0,
    use_bare_ptr_memref_call_conv: Annotated[
        bool, "Pass each memref, which must be static, as one pointer and not as its descriptor's members."
    ] = False,
) -> None:
    convert_to_llvm(op, patterns_of("func"), LlvmTypes.at(op, index_bitwidth, use_bare_ptr_memref_call_conv))
