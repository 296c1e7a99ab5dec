"""Vectorizes the ops that only move elements: copies, insertions, padding and packing."""

from collections.abc import Sequence

from pyopt.dialects import linalg, memref, tensor, ub, vector
from pyopt.dialects._shaped.sizes import cast_to, size_of, sizes_of
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.affine.index_math import apply
from pyopt.dialects.vector.canonicalize.facts import splat_maker
from pyopt.dialects.vector.shapes import Dim, dims_of, vector_of
from pyopt.ir.affine_expr import AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.folding import add_folded
from pyopt.transforms.packing.layouts import packing_order
from pyopt.transforms.padding.pads import emit_padding_value
from pyopt.transforms.vector_lowering.building import extract, reshaped, transposed
from pyopt.transforms.vectorization.blocks import emit_mask, extents_of, fitting_dims, read_block, write_block
from pyopt.transforms.vectorization.payloads import spread
from pyopt.transforms.vectorization.spaces import choose_dims, emit_masked


def vectorize_copy(builder: Builder, op: memref.Copy, sizes: Sequence[Dim]) -> Sequence[Value]:
    if not (isinstance(op.source.type, MemRefType) and isinstance(op.target.type, MemRefType)):
        raise op.error("needs ranked memrefs")
    dims = choose_dims(op, extents_of(op.source), sizes)
    lanes = read_block(builder, op.source, dims, builder.value(ub.Poison(result=op.source.type.element)))
    return write_block(builder, lanes if dims else spread(builder, extract(builder, lanes), ()), op.target)


def vectorize_pad(builder: Builder, op: tensor.Pad, sizes: Sequence[Dim]) -> Sequence[Value]:
    if not (op.uniform_value and all_equal(op.mixed_low, 0)):
        raise op.error("must pad with one value, and only at the high ends")
    dims = choose_dims(op, extents_of(op.result), sizes)
    shape = op.reify_result_shape(builder, 0)
    lanes = read_block(builder, op.source, dims, emit_padding_value(builder, op))
    (padded,) = write_block(builder, lanes, builder.value(tensor.Empty.build(shape, op.result.type.element)))
    return [cast_to(builder, padded, op.result.type)]


def vectorize_relayout(builder: Builder, op: linalg.Relayout, sizes: Sequence[Dim]) -> Sequence[Value]:
    """The sizes are those of the packed tensor, or of its outer dimensions."""
    plain, tiles = op.plain_and_packed[0], [Dim(tile) for tile in op.static_inner_tiles if tile]
    if len(tiles) < len(op.tiles) or any(size.scalable for size in sizes):
        raise op.error("needs static tiles, and vectors of a fixed length")
    is_packing = isinstance(op, linalg.Pack)
    sizes = [*sizes, *tiles] if len(sizes) == plain.rank else sizes
    if sizes and list(sizes[plain.rank :]) != tiles:
        raise op.error("needs vector sizes that end with the sizes of its tiles")
    packed = choose_dims(op, extents_of(op.dest if is_packing else op.source), sizes)
    order, tile_of = packing_order(op), dict(zip(op.inner_dims_pos, tiles, strict=True))
    undo = sorted(range(len(order)), key=order.__getitem__)
    outer = dict(zip(op.outer_dims_perm or range(plain.rank), packed, strict=False))
    flat = [Dim(outer[axis].size * tile_of.get(axis, Dim(1)).size) for axis in range(plain.rank)]
    padding = op.padding_value if isinstance(op, linalg.Pack) else None
    padding = padding or builder.value(ub.Poison(result=plain.element))
    lanes = read_block(builder, op.source, flat if is_packing else packed, padding)
    if is_packing:
        lanes = transposed(builder, reshaped(builder, lanes, [packed[it] for it in undo]), order)
    else:
        lanes = reshaped(builder, transposed(builder, lanes, undo), flat)
    return write_block(builder, lanes, op.dest)


def vectorize_insertion(builder: Builder, op: tensor.InsertSlice, sizes: Sequence[Dim]) -> Sequence[Value]:
    """Where the destination holds one value or none, the vector may reach past the slice and pad with that value."""
    if not all_equal(op.mixed_strides, 1):
        raise op.error("needs strides of 1")
    axes = [axis for axis in range(op.dest.type.rank) if axis not in op.dropped_dims]
    is_uniform = isinstance(op.dest.owner, tensor.Empty) or _is_filled(op.dest)
    room = [(op.dest.type.shape[axis] or 0) - (integer_of(op.mixed_offsets[axis]) or 0) for axis in axes]
    if not sizes and _is_filled(op.dest) and min(room, default=1) > 0 and 0 not in op.source.type.shape:
        dims = [Dim(left if size is None else size) for size, left in zip(op.source.type.shape, room, strict=True)]
    else:
        dims = choose_dims(op, extents_of(op.source), sizes)
    builder.constant(0)  # mlir-opt leaves this one unused too, and tests of its output count the constants
    lanes = read_block(builder, op.source, dims, _emit_filling(builder, op.dest), masks=bool(sizes))
    starts, exact = [builder.index(offset) for offset in op.mixed_offsets], fitting_dims(op.source, dims)
    inside = [fits or _ends_inside(op, axis, dim) for fits, axis, dim in zip(exact, axes, dims, strict=True)]
    mask = None
    if sizes and not all(exact):
        limits = [_room(builder, op, axis, fits) for axis, fits in zip(axes, inside, strict=True)] if is_uniform else []
        mask, inside = emit_mask(builder, limits or sizes_of(builder, op.source), dims), [True] * len(axes)
    order = AffineMap.projection(len(starts), axes)
    write = vector.TransferWrite(lanes, op.dest, starts, permutation_map=order, stated_in_bounds=tuple(inside))
    return emit_masked(builder, write, mask)


def _ends_inside(op: tensor.InsertSlice, axis: int, dim: Dim) -> bool:
    offset, size = integer_of(op.mixed_offsets[axis]), op.dest.type.shape[axis]
    return offset is not None and size is not None and not dim.scalable and offset + dim.size <= size


def _room(builder: Builder, op: tensor.InsertSlice, axis: int, ends_inside: bool) -> StaticOrDynamic:
    size = size_of(builder, op.dest, axis)
    return size if ends_inside else apply(builder, AffineSymbol(0) - AffineSymbol(1), [size, op.mixed_offsets[axis]])


def _is_filled(dest: Value) -> bool:
    match dest.owner:
        case linalg.Fill(value=value):
            return value.type is dest.type.scalar
        case vector.TransferWrite(mask=None, has_minor_identity=True) as write if all_equal(write.indices, 0):
            covers = write.vector_type is vector_of(
                map(Dim, [it or 1 for it in write.base.type.shape]), dest.type.scalar
            )
            is_splat = splat_maker(write.value) or splat_of(constant_of(write.value))
            return write.base.type.is_static and covers and bool(is_splat)
    return False


def _emit_filling(builder: Builder, dest: Value) -> Value:
    """The value of all elements if `_is_filled`, and else any."""
    match dest.owner:
        case linalg.Fill(value=value) if _is_filled(dest):
            return value
        case vector.TransferWrite(value=lanes) if _is_filled(dest):
            return add_folded(builder, vector.Extract.build(lanes, [0] * len(dims_of(lanes.type))))
    return builder.constant(0, dest.type.scalar)
