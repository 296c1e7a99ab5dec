"""Lets loads, stores and transfers go to the source of a view."""

from pyopt.dialects import affine, gpu, memref, vector
from pyopt.dialects._shaped.sizes import cast_back
from pyopt.dialects._shaped.slice_ops import Slice, all_equal
from pyopt.dialects.affine import index_math
from pyopt.dialects.affine.validity import is_symbol
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Value
from pyopt.rewrite.patterns import Rule, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.memrefs.view_indices import (
    View,
    has_affine_indices,
    keeps_innermost,
    source_indices,
    subview_indices,
    unit_steps,
)


@pattern
def scalar_access(op: memref.Load | memref.Store, rewriter: Rewriter) -> bool:
    view = op.memref.owner
    if not isinstance(view, View):
        return False
    op.memref, op.indices = view.source, source_indices(rewriter, view, op.indices, in_bounds=True)
    rewriter.changed(op)
    return True


@pattern
def affine_access(op: affine.Load | affine.Store, rewriter: Rewriter) -> bool:
    view = op.memref.owner
    if not (isinstance(view, View) and has_affine_indices(view)):
        return False
    if isinstance(view, memref.SubView) and not all(map(is_symbol, view.offsets)):
        return False
    subscripts = index_math.apply_each(rewriter, op.map, op.indices)
    op.memref, op.indices = view.source, source_indices(rewriter, view, subscripts, as_affine=True)
    op.map = AffineMap.identity(view.source.type.rank)
    rewriter.changed(op)
    return True


@pattern
def vector_access(op: vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore, rewriter: Rewriter) -> bool:
    view = op.base.owner
    moved = op.result if isinstance(op, vector.Load | vector.MaskedLoad) else op.value
    rank = 0 if moved.type is op.base.type.element else moved.type.rank
    if not (isinstance(view, View) and keeps_innermost(view, rank)):
        return False
    op.base, op.indices = view.source, source_indices(rewriter, view, op.indices)
    rewriter.changed(op)
    return True


@pattern
def matrix_access(op: gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix, rewriter: Rewriter) -> bool:
    """The op says itself how far apart its rows are, so only the innermost dimension matters."""
    view = op.memref.owner
    if not (isinstance(view, View) and keeps_innermost(view, 1)):
        return False
    op.memref, op.indices = view.source, source_indices(rewriter, view, op.indices)
    rewriter.changed(op)
    return True


@pattern
def transfer(op: vector.TransferRead | vector.TransferWrite, rewriter: Rewriter) -> bool:
    view = op.base.owner
    if not (isinstance(view, View) and all(op.in_bounds)):
        return False
    steps = unit_steps(view)
    if any(isinstance(result, AffineDim) and result.position not in steps for result in op.permutation_map.results):
        return False
    dims = [AffineDim(steps.get(dim, 0)) for dim in range(view.result.type.rank)]
    op.permutation_map = AffineMap(view.source.type.rank, 0, op.permutation_map.substitute(dims))
    if mask := op.enclosing(vector.Mask):  # it holds one op, so the indices are computed in front of it
        rewriter.start_at(mask)
    op.base, op.indices = view.source, source_indices(rewriter, view, op.indices)
    rewriter.changed(op)
    return True


@pattern
def subview_of_subview(op: memref.SubView, rewriter: Rewriter) -> Value | None:
    outer = op.source.owner
    if not (isinstance(outer, memref.SubView) and all_equal(outer.mixed_strides + op.mixed_strides, 1)):
        return None
    sizes, dropped = outer.mixed_sizes, list(outer.dropped_dims)
    for dim, source_dim in unit_steps(outer).items():
        sizes[source_dim] = op.mixed_sizes[dim]
        if dim in op.dropped_dims:
            dropped.append(source_dim)
    slice = Slice(subview_indices(rewriter, outer, op.mixed_offsets), sizes, outer.mixed_strides)
    if not slice.fits(outer.source.type.shape):
        return None
    return cast_back(rewriter, memref.SubView.build(outer.source, *slice, dropped), op)


PATTERNS: list[Rule] = [scalar_access, affine_access, vector_access, transfer, matrix_access, subview_of_subview]
