"""Lowers the memref dialect to the llvm dialect. A memref becomes a struct of pointers, offset, sizes and strides.

    %x = memref.load %m[%i, %j] : memref<?x8xf32>

becomes

    %start = llvm.extractvalue %m[1] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
    %row = llvm.mul %i, %c8 overflow<nsw, nuw> : i64
    %distance = llvm.add %row, %j overflow<nsw, nuw> : i64
    %address = llvm.getelementptr inbounds|nuw %start[%distance] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %x = llvm.load %address : !llvm.ptr -> f32

Run `--expand-strided-metadata` first: `subview`, `expand_shape` and `collapse_shape` stay. Allocation calls `malloc`
and `free`. A copy is a `memcpy` if both memrefs are contiguous, and else calls `memrefCopy` of MLIR's runner utilities.
"""

from typing import Annotated

from pyopt.conversions.llvm.conversion import IndexBitwidth, convert_to_llvm
from pyopt.conversions.llvm.memref import host_patterns
from pyopt.conversions.llvm.memref.allocation import Heap
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="FinalizeMemRefToLLVMConversionPass")
def finalize_memref_to_llvm(
    op: Op,
    *,
    index_bitwidth: IndexBitwidth = 0,
    use_aligned_alloc: Annotated[bool, "Allocate with aligned_alloc, and not with malloc."] = False,
    use_generic_functions: Annotated[bool, "Call _mlir_memref_to_llvm_alloc, _aligned_alloc and _free."] = False,
) -> None:
    convert_to_llvm(op, host_patterns(Heap(use_aligned_alloc, use_generic_functions)), LlvmTypes.at(op, index_bitwidth))
