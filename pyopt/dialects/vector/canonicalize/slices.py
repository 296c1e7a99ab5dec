"""Folds and patterns of the strided slices."""

from pyopt.dialects.vector import Broadcast, Extract, ExtractStridedSlice, InsertStridedSlice, ShapeCast, Splat
from pyopt.dialects.vector.canonicalize.facts import (
    MAX_COPIED_LANES,
    chain_of,
    common_splat,
    dense_of,
    respread,
    with_block,
)
from pyopt.dialects.vector.canonicalize.row_major import block_lanes
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def slice_of_everything(op: ExtractStridedSlice) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@fold
def slice_of_inserted_slice(op: ExtractStridedSlice) -> Op | None:
    """Looks past the inserts that miss the slice, for one that holds all of it."""
    for insert in chain_of(InsertStridedSlice, op.source, "dest"):
        if insert.value.type.rank != op.source.type.rank:
            return None
        starts = [offset - origin for offset, origin in zip(op.all_offsets, insert.offsets, strict=True)]
        spans = list(zip(starts, op.result.type.shape, insert.sizes, strict=True))
        if all(start >= 0 and start + size <= room for start, size, room in spans):
            op.source, op.offsets = insert.value, tuple(starts[: len(op.offsets)])
            return op
        if all(-size < start < room for start, size, room in spans):
            return None
    return None


@fold
def slice_of_constant(op: ExtractStridedSlice) -> Attribute | None:
    dense, part = dense_of(op.source), op.result.type
    if not dense:
        return None
    if dense.is_splat:
        return DenseAttr(part, dense.raw)
    lanes = block_lanes(op.source.type.shape, op.offsets, part.shape)
    return DenseAttr(part, tuple([dense.raw[lane] for lane in lanes]))


@canonicalization
def slice_of_broadcast(op: ExtractStridedSlice, rewriter: Rewriter) -> Op | None:
    """Slices first, where the source has more than one lane to choose from, and then broadcasts."""
    maker, part = op.source.owner, op.result.type
    if not isinstance(maker, Broadcast | Splat):
        return None
    shape = [dim.size for dim in dims_of(maker.source.type)]
    added = part.rank - len(shape)
    sizes = [min(size, wanted) for size, wanted in zip(shape, part.shape[added:], strict=True)]
    if sizes == shape:
        return respread(maker, part)
    offsets = tuple(0 if size == 1 else offset for size, offset in zip(shape, op.offsets[added:], strict=False))
    cut = ExtractStridedSlice(maker.source, offsets=offsets, sizes=sizes[: len(offsets)], strides=op.strides[added:])
    return Broadcast(rewriter.value(cut), result=part)


@canonicalization
def slice_of_whole_rows(op: ExtractStridedSlice, rewriter: Rewriter) -> Op | None:
    """A slice that has one entry of each leading dimension, and all of the others, is a `vector.extract`."""
    whole, sizes = op.source.type, op.sizes
    depth = max((axis + 1 for axis, size in enumerate(sizes) if size != whole.shape[axis]), default=0)
    if whole.is_scalable or depth in (0, whole.rank) or any(size != 1 for size in sizes[:depth]):
        return None
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    return ShapeCast(rewriter.value(Extract.build(op.source, op.offsets[:depth])), result=op.result.type)


@fold
def insertion_over_everything(op: InsertStridedSlice) -> Value | None:
    return op.value if op.value.type is op.dest.type else None


@canonicalization
def insertion_that_changes_nothing(op: InsertStridedSlice) -> Value | None:
    cut = op.value.owner
    puts_back = isinstance(cut, ExtractStridedSlice) and cut.source is op.dest and cut.offsets == op.offsets
    return op.dest if puts_back or common_splat(op.value, op.dest) else None


@canonicalization
def insertion_into_constant(op: InsertStridedSlice, rewriter: Rewriter) -> Value | None:
    dense, whole = dense_of(op.dest), op.dest.type
    if not dense or whole.is_scalable or (whole.element_count > MAX_COPIED_LANES and not op.dest.sole_user):
        return None
    updated = with_block(dense, constant_of(op.value), op.offsets, op.sizes)
    return rewriter.constant(updated) if updated else None
