"""Frees each buffer at the end of the last block that needs it, with `bufferization.dealloc`.

    %m = scf.if %c -> memref<4xf32> {
      %new = memref.alloc() : memref<4xf32>
      scf.yield %new : memref<4xf32>
    } else {
      scf.yield %argument : memref<4xf32>
    }
    ...
    return

becomes, once simplified,

    %m, %owned = scf.if %c -> (memref<4xf32>, i1) {
      %new = memref.alloc() : memref<4xf32>
      scf.yield %new, %true : memref<4xf32>, i1
    } else {
      scf.yield %argument, %false : memref<4xf32>, i1
    }
    ...
    bufferization.dealloc (%base_of_m : memref<f32>) if (%owned)
    return

A function never frees its arguments, and its caller frees what it returns. So it clones a result that it doesn't own.
The input may free only buffers whose `memref.alloc` and `memref.dealloc` have `bufferization.manual_deallocation`.
"""

from typing import Annotated

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.bufferization.ownership import insert_deallocations

DynamicOwnership = Annotated[bool, "Let private functions say which results they own, instead of cloning the others."]


@define_pass(title="OwnershipBasedBufferDeallocationPass", deallocates=True)
def ownership_based_buffer_deallocation(
    op: Op, *, private_function_dynamic_ownership: DynamicOwnership = False
) -> None:
    insert_deallocations(op, private_function_dynamic_ownership)
