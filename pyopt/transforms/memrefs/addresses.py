"""Moves the indices of an access into a subview, so that the address can be computed apart from the access."""

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import memref, vector
from pyopt.dialects._shaped.slice_ops import Slice, all_equal, with_constants
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern
def indices_into_subview(op: memref.Load | memref.Store | vector.Transfer, rewriter: Rewriter) -> bool:
    base = op.base if isinstance(op, vector.Transfer) else op.memref
    if not (isinstance(base.type, MemRefType) and base.type.strided) or vector.is_masked(op):
        return False
    rank, indices = base.type.rank, with_constants(op.indices)
    starts = [index if _starts_inside(op, base, axis) else 0 for axis, index in enumerate(indices)]
    if all_equal(starts, 0) or not Slice(starts, [1] * rank, [1] * rank).fits(base.type.shape):
        return False
    sizes: list[StaticOrDynamic] = [1] * rank
    if isinstance(op, vector.Transfer):
        whole, (size, start) = rewriter.add(memref.ExtractStridedMetadata(base)).results[2 : 2 + rank], affine_dims(2)
        sizes = [apply(rewriter, size - start, pair) for pair in zip(whole, starts, strict=True)]
    view, zero = rewriter.value(memref.SubView.build(base, starts, sizes, [1] * rank)), rewriter.constant(0)
    rewriter.set_operand(op, len(op.operands) - 1 - op.operands[::-1].index(base), view)
    op.indices = tuple(old if start == 0 else zero for old, start in zip(op.indices, starts, strict=True))
    return True


def _starts_inside(op: memref.Load | memref.Store | vector.Transfer, base: Value, axis: int) -> bool:
    """A transfer may start past the end, where no subview can."""
    if not isinstance(op, vector.Transfer):
        return True
    bounds, is_stated = Bounds(), not op.mask and dict(zip(op.axes, op.in_bounds, strict=True)).get(axis, True)
    start = bounds[op.indices[axis]]
    return is_stated or (start.range.least >= 0 and start.is_at_most(bounds[Dimension(base, axis)]))
