"""Lowers `bufferization.clone` to an allocation and a copy, and `bufferization.dealloc` to `memref.dealloc`.

    %1 = bufferization.clone %0 : memref<4xf32> to memref<4xf32>

becomes

    %1 = memref.alloc() : memref<4xf32>
    memref.copy %0, %1 : memref<4xf32> to memref<4xf32>
"""

from pyopt.dialects import bufferization
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.lowering import lower_clone, lower_deallocations


@define_pass(title="ConvertBufferizationToMemRefPass")
def convert_bufferization_to_memref(op: Op) -> None:
    for clone in op.walk(bufferization.Clone):
        lower_clone(clone, Rewriter(clone))
    lower_deallocations(op)
