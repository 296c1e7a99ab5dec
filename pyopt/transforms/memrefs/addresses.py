"""Moves the indices of an access into a subview, so that the address can be computed apart from the access."""

from pyopt.dialects import memref, vector
from pyopt.dialects._shaped.slice_ops import all_equal, with_constants
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.indices import Mixed
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern
def indices_into_subview(op: memref.Load | memref.Store | vector.Transfer, rewriter: Rewriter) -> bool:
    base = op.base if isinstance(op, vector.Transfer) else op.memref
    if (
        not (isinstance(base.type, MemRefType) and base.type.strided)
        or all_equal(op.indices, 0)
        or vector.is_masked(op)
    ):
        return False
    rank, starts = base.type.rank, with_constants(op.indices)
    if any(
        isinstance(start, int) and start >= (size or start + 1)
        for start, size in zip(starts, base.type.shape, strict=True)
    ):
        return False
    sizes: list[Mixed] = [1] * rank
    if isinstance(op, vector.Transfer):
        whole, (size, start) = rewriter.add(memref.ExtractStridedMetadata(base)).results[2 : 2 + rank], affine_dims(2)
        sizes = [apply(rewriter, size - start, pair) for pair in zip(whole, starts, strict=True)]
    view = rewriter.value(memref.SubView.build(base, starts, sizes, [1] * rank))
    rewriter.set_operand(op, len(op.operands) - 1 - op.operands[::-1].index(base), view)
    op.indices = (rewriter.constant(0),) * rank
    return True
