"""Rewrites each structured op marked `vectorize` to work on vectors that hold all its results.

    linalg.matmul {__internal_linalg_transform__ = "vectorize"}
        ins(%a, %b : memref<8x32xf32>, memref<32x4xf32>) outs(%c : memref<8x4xf32>)

becomes

    scf.for %k = %c0 to %c32 step %c1 {
      %left = vector.transfer_read %a[%c0, %k], %zero {permutation_map = (d0, d1) -> (d0, 0)} : vector<8x4xf32>
      %right = vector.transfer_read %b[%k, %c0], %zero {permutation_map = (d0, d1) -> (0, d1)} : vector<8x4xf32>
      %old = vector.transfer_read %c[%c0, %c0], %zero : vector<8x4xf32>
      %product = arith.mulf %left, %right : vector<8x4xf32>
      %new = arith.addf %old, %product : vector<8x4xf32>
      vector.transfer_write %new, %c[%c0, %c0] : vector<8x4xf32>
    }

Parallel loops become lanes and reductions stay loops, so each element accumulates in its old order. A partial
tile gets the lanes of a full one, and transfers that may leave their bounds.

The op must work on memrefs, have 2 to 256 results, and step through each operand by 1. Its payload may hold
constants and pure elementwise ops. Any other op stays as it is, and so does one that permutes a buffer in place.
"""

from itertools import product

from pyopt.analysis.aliasing import Alias, Aliasing
from pyopt.analysis.views import is_buffer
from pyopt.dialects import linalg
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.mapping.legality import is_in_place
from pyopt.transforms.mapping.markers import VECTORIZE, marker_of
from pyopt.transforms.vectorization import vector_loops, vectorize_tile


@define_pass(title="VectorizeTilesPass")
def vectorize_tiles(function: FunctionLike) -> bool:
    changed = False
    for op in function.walk(linalg.Structured):
        if marker_of(op) == VECTORIZE and not _permutes_in_place(op) and (lanes := vector_loops(op)):
            vectorize_tile(op, lanes)
            changed = True
    if changed:
        apply_greedily(function)
    return changed


def _permutes_in_place(op: linalg.Structured) -> bool:
    """Then a point reads what an earlier one has written, which a lane would not see."""
    aliasing = Aliasing(op)
    pairs = product(range(len(op.inputs)), op.destination_positions)
    return any(
        is_buffer(op.operands[read])
        and aliasing.alias(op.operands[read], op.operands[written]) is Alias.MUST
        and not is_in_place(op, read, written, aliasing)
        for read, written in pairs
    )
