"""Keeps what a loop reads and writes back in every trip in a carried value, and not in memory.

    scf.for %k = %c0 to %c32 step %c1 {
      %old = vector.transfer_read %sums[%c0], %zero : memref<4xf32>, vector<4xf32>
      %new = arith.addf %old, %term : vector<4xf32>
      vector.transfer_write %new, %sums[%c0] : vector<4xf32>, memref<4xf32>
    }

becomes

    %first = vector.transfer_read %sums[%c0], %zero : memref<4xf32>, vector<4xf32>
    %last = scf.for %k = %c0 to %c32 step %c1 iter_args(%old = %first) -> (vector<4xf32>) {
      %new = arith.addf %old, %term : vector<4xf32>
      scf.yield %new : vector<4xf32>
    }
    vector.transfer_write %last, %sums[%c0] : vector<4xf32>, memref<4xf32>

It does the same for a `memref.load` and a `memref.store`. The place must be computed outside the loop, so run
`--loop-invariant-code-motion` first. The loop must be known to run, and nothing else in it may touch those
elements. Two arguments may overlap, unless `llvm.noalias`, a mapping to a grid or all callers rule that out.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.transfers import hoist_transfer_pairs


@define_pass(title="HoistRedundantTransfersPass")
def hoist_redundant_transfers(root: Op) -> bool:
    return hoist_transfer_pairs(root)
