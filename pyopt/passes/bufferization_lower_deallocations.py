"""Lowers `bufferization.dealloc` to comparisons of addresses and `memref.dealloc`.

    bufferization.dealloc (%m : memref<4xf32>) if (%owned)

becomes

    scf.if %owned {
      memref.dealloc %m : memref<4xf32>
    }

An op with several memrefs calls a new function `@dealloc_helper`, unless the pass runs on a single function.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.bufferization.lowering import lower_deallocations


@define_pass(title="LowerDeallocationsPass")
def bufferization_lower_deallocations(op: Op) -> None:
    lower_deallocations(op)
