"""Lets a loop carry a part of a tensor, where each trip takes that same part out and puts it back.

    %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%t = %init) -> (tensor<16xf32>) {
      %part = tensor.extract_slice %t[4] [4] [1]
      %new = math.exp %part
      %next = tensor.insert_slice %new into %t[4] [4] [1]
      scf.yield %next
    }

becomes

    %first = tensor.extract_slice %init[4] [4] [1]
    %last = scf.for %i = %c0 to %c8 step %c1 iter_args(%part = %first) -> (tensor<4xf32>) {
      %new = math.exp %part
      scf.yield %new
    }
    %r = tensor.insert_slice %last into %init[4] [4] [1]

It also takes a `vector.transfer_read` and `vector.transfer_write` that stay in bounds. Nothing else in the loop may
touch that part. If the loop may have no trips, the part must be known to lie inside the tensor.
"""

from pyopt.dialects import scf
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.subsets import hoist_subsets


@define_pass(title="LoopInvariantSubsetHoisting", parallel=True)
def loop_invariant_subset_hoisting(root: Op) -> None:
    for loop in reversed(root.walk(scf.For)):
        hoist_subsets(loop)
