"""Moves a slice in front of the padding or the reshape that it is taken from, so that fusion can go on from there."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, scf, tensor
from pyopt.dialects._shaped.reshape_ops import collapse as collapse_shape
from pyopt.dialects._shaped.sizes import cast_to, expanded_sizes, size_of
from pyopt.dialects._shaped.slice_ops import all_equal, static_part
from pyopt.dialects.affine import index_math
from pyopt.ir.affine_map import affine_dims, affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tile, Tiled
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.tiling.nests import Work


def can_slice(pad: tensor.Pad) -> bool:
    return pad.uniform_value is not None and all((amount or 0) >= 0 for amount in pad.static_low + pad.static_high)


def padding_work(pad: tensor.Pad, builder: Builder) -> Work:
    """Each tile pads its own part of the source, and puts that into a new tensor."""
    if not can_slice(pad):
        raise pad.error("can be tiled only if it pads with one value")

    def emit(builder: Builder, tile: Tile, tensors: Sequence[Value]) -> Tiled:
        copy, part = emit_padded_part(builder, pad, tile)
        return Tiled(copy, [tile.put(builder, part, tensors[0])])

    sizes = pad.reify_result_shape(builder, 0)
    empty = builder.value(tensor.Empty.build(sizes, pad.result.type.element))
    return Work(sizes, [cast_to(builder, empty, pad.result.type)], emit)


class _PaddedSpan(NamedTuple):
    """Along one axis, a range of the padded tensor as a range of the source with some padding on each side."""

    offset: StaticOrDynamic
    size: StaticOrDynamic
    low: StaticOrDynamic
    high: StaticOrDynamic


def emit_padded_part(builder: Builder, pad: tensor.Pad, part: Tile) -> tuple[Op, Value]:
    """Gives the op that pads a slice of the source, and the part. One that is all padding is generated."""
    spans = [_emit_span(builder, pad, axis, *range) for axis, range in enumerate(zip(*part, strict=True))]
    padded = [axis for axis, amounts in enumerate(zip(pad.mixed_low, pad.mixed_high, strict=True)) if any(amounts)]
    type = pad.result.type.replace(shape=static_part(part.sizes))

    def generate() -> tuple[Op, Value]:
        op = builder.add(tensor.Generate(split_mixed(part.sizes)[0], body=pad.body.clone(), result=type))
        return op, op.result

    def pad_slice() -> tuple[Op, Value]:
        offsets, sizes, low, high = zip(*spans, strict=True) if spans else [()] * 4
        source = Tile(offsets, sizes).take(builder, pad.source)
        shape = tensor.padded_shape(*map(static_part, (sizes, low, high)))
        op = tensor.Pad.build(source, low, high, pad.body.clone(), type.replace(shape=shape))
        op.nofold = pad.nofold
        return builder.add(op), cast_to(builder, op.result, type)

    if any(spans[axis].size == 0 for axis in padded):
        return generate()
    sizes = [size for axis in padded if isinstance(size := spans[axis].size, Value)]
    if not (tests := [builder.value(arith.CmpI(size, builder.index(0), predicate="eq")) for size in sizes]):
        return pad_slice()
    choice = builder.add(scf.If.build(reduce(lambda one, other: builder.value(arith.OrI(other, one)), tests), [type]))
    for region, build in zip(choice.regions, (generate, pad_slice), strict=True):
        with builder.at(region.entry, region.entry.terminator):
            op, value = build()
        Rewriter().set_operands(region.entry.terminator, [value])
    return op, choice.result


def _emit_span(
    builder: Builder, pad: tensor.Pad, axis: int, offset: StaticOrDynamic, size: StaticOrDynamic
) -> _PaddedSpan:
    low, high = pad.mixed_low[axis], pad.mixed_high[axis]
    if not (low or high):
        return _PaddedSpan(offset, size, 0, 0)
    (a, b, c, d), extent = affine_dims(4), size_of(builder, pad.source, axis)
    before = index_math.maximum(builder, [0, a - b], [low, offset]) if low else 0
    start = index_math.maximum(builder, [a - b, 0], [offset, low]) if low else offset
    start = index_math.minimum(builder, [a, b], [start, extent])
    taken = index_math.minimum(builder, [a - b, c - d], [extent, start, size, before])
    taken = index_math.maximum(builder, [a, 0], [taken]) if low else taken
    after = index_math.apply(builder, a - b - c, [size, taken, before]) if high else 0
    return _PaddedSpan(start, taken, before, after)


def _is_plain(op: tensor.ExtractSlice) -> bool:
    return all_equal(op.mixed_strides, 1) and not op.dropped_dims


def slice_of_expansion(op: tensor.ExtractSlice, rewriter: Rewriter) -> Op | None:
    """Applies if the slice is contiguous in each group: single elements, then one range, then whole dimensions."""
    if not (isinstance(expand := op.source.owner, tensor.ExpandShape) and _is_plain(op) and expand.reassociation):
        return None
    offsets, sizes, shape, bounds = op.mixed_offsets, op.mixed_sizes, expand.mixed_output_shape, Bounds()
    for group in expand.reassociation:
        ranged = next((at for at, axis in enumerate(group) if integer_of(sizes[axis]) != 1), len(group))
        for axis in group[ranged + 1 :]:
            if not (shape and integer_of(offsets[axis]) == 0 and bounds[sizes[axis]] == bounds[shape[axis]]):
                return None
    shape, spans = expanded_sizes(rewriter, expand), []
    for group in expand.reassociation:
        offset: StaticOrDynamic = rewriter.index(offsets[group[0]])
        if group[1:]:
            is_inside = all(bounds[sizes[axis]].range.least > 0 for axis in group)  # an empty slice may start anywhere
            digits, basis = [rewriter.index(offsets[axis]) for axis in group], [shape[axis] for axis in group]
            offset = rewriter.value(affine.LinearizeIndex.build(digits, basis, disjoint=is_inside))
        product = reduce(lambda one, other: one * other, affine_symbols(len(group)))
        spans.append((offset, index_math.apply(rewriter, product, [sizes[axis] for axis in group])))
    part = Tile(*zip(*spans, strict=True)).take(rewriter, expand.source)
    type = op.result.type
    collapsed = type.replace(shape=collapse_shape(type.shape, expand.reassociation))
    return tensor.ExpandShape.build(cast_to(rewriter, part, collapsed), expand.reassociation, type, sizes)


def slice_of_collapse(op: tensor.ExtractSlice, rewriter: Rewriter) -> Value | None:
    """Applies if each range is known to be a box in the dimensions of its group."""
    if not (isinstance(collapse := op.source.owner, tensor.CollapseShape) and _is_plain(op) and collapse.reassociation):
        return None
    groups = [[collapse.source.type.shape[axis] for axis in group] for group in collapse.reassociation]
    ranges = list(zip(groups, op.mixed_offsets, op.mixed_sizes, strict=True))
    boxes = [_box_sizes(*range) for range in ranges]
    if not all(boxes):
        return None
    offsets = [digit for shape, offset, _ in ranges for digit in _emit_digits(rewriter, offset, shape)]
    part = Tile(offsets, [size for box in boxes for size in box]).take(rewriter, collapse.source)
    return cast_to(rewriter, rewriter.value(tensor.CollapseShape.build(part, collapse.reassociation)), op.result.type)


def _box_sizes(shape: Sequence[int | None], offset: StaticOrDynamic, size: StaticOrDynamic) -> list[StaticOrDynamic]:
    """Empty if the range of the flattened `shape` may be no box."""
    if len(shape) - shape.count(1) <= 1 and set(shape) != {1}:
        return [1 if extent == 1 else size for extent in shape]
    known, count, start = [extent for extent in shape if extent], integer_of(size), Bounds()[offset]
    if len(known) < len(shape) or not count:
        return []
    for axis, extent in enumerate(known):
        inner = math.prod(known[axis + 1 :])
        if count % inner == 0 and start.divisor % inner == 0:
            rows, row = count // inner, start // inner % extent
            if math.prod(known[:axis]) == 1 or (row + rows).is_at_most(extent):
                return [*[1] * axis, rows, *known[axis + 1 :]]
    return []


def _emit_digits(builder: Builder, offset: StaticOrDynamic, shape: Sequence[int | None]) -> Sequence[StaticOrDynamic]:
    if len(shape) - shape.count(1) <= 1:
        return [0 if extent == 1 else offset for extent in shape]
    known = [extent for extent in shape if extent]
    if (number := integer_of(offset)) is None:
        return builder.add(affine.DelinearizeIndex.build(builder.index(offset), known)).results
    return [number // math.prod(known[axis + 1 :]) % extent for axis, extent in enumerate(known)]


SLICES_OF_RESHAPES = [slice_of_expansion, slice_of_collapse]
