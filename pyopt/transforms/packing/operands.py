"""Packs the operands of a structured op on tensors. Each packed loop gets a second one, innermost, over its tile."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import size_of
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.dialects.affine.index_math import apply
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, split_mixed
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import index_ops, make_generic, plain_loops
from pyopt.transforms.padding.trips import can_zero, emit_zero, harmful_loops, skip_trips, zero_of
from pyopt.transforms.transposition import check_reordering, interchange, stated_sizes

_D0, _D1, _D2 = affine_dims(3)


class Layout(NamedTuple):
    """The fields that `linalg.pack` and `linalg.unpack` share."""

    axes: Sequence[int]
    tiles: Sequence[StaticOrDynamic]
    outer: Sequence[int] = ()

    def fields(self) -> dict[str, Any]:
        dynamic, static = split_mixed(self.tiles)
        fields = {"inner_dims_pos": tuple(self.axes), "inner_tiles": dynamic, "static_inner_tiles": static}
        return fields | {"outer_dims_perm": tuple(self.outer) or None}

    def emit_pack(self, builder: Builder, source: Value, padding: Value | None) -> linalg.Pack:
        sizes = stated_sizes(builder, source)
        for axis, tile in zip(self.axes, self.tiles, strict=True):
            count = apply(builder, _D0.ceildiv(_D1), [sizes[axis], tile])
            sizes[axis] = count if isinstance(sizes[axis], int) and isinstance(tile, int) else builder.index(count)
        shape = [*[sizes[axis] for axis in self.outer or range(len(sizes))], *self.tiles]
        dest = builder.value(tensor.Empty.build(shape, source.type.scalar))
        return builder.add(linalg.Pack(source, dest, padding_value=padding, **self.fields()))


def pack(op: linalg.Structured, sizes: Sequence[StaticOrDynamic]) -> linalg.Generic:
    """There is a size for each loop, and 0 leaves one as it is. Trips on the padding of zeros change no result."""
    tiles = {loop: size for loop, size in enumerate(with_constants(sizes, lambda _: True)) if size != 0}
    _check(op, sizes, tiles)
    rewriter, count, extents = Rewriter(op), op.loop_count, op.loop_dimensions()
    inner = {loop: count + at for at, loop in enumerate(tiles)}
    operands, maps, layouts = list(op.operands), [], []
    for position, map in enumerate(op.indexing_maps):
        own = {loop: axis for loop in tiles if (axis := op.walked_axis(position, loop)) is not None}
        layouts.append(layout := Layout(list(own.values()), [tiles[loop] for loop in own]))
        maps.append(AffineMap.of(count + len(tiles), 0, [*map.results, *[AffineDim(inner[loop]) for loop in own]]))
        if own:
            operand, shape = operands[position], linalg.shape_of(operands[position])
            is_even = all(_divides(tiles[loop], shape[axis]) for loop, axis in own.items())
            padding = None if is_even else emit_zero(rewriter, operand.type.scalar)
            operands[position] = layout.emit_pack(rewriter, operand, padding).result
    grown = [loop for loop, tile in tiles.items() if not _divides(tile, extents[loop].static_size)]
    harmful = harmful_loops(op, grown, [zero_of(linalg.element_type_of(operand)) for operand in op.operands])
    limits = {loop: rewriter.index(size_of(rewriter, *extents[loop])) for loop in harmful}
    iterators = [*op.iterator_types, *[op.iterator_types[loop] for loop in tiles]]
    first = len(op.inputs)
    packed = rewriter.add(make_generic(operands[:first], operands[first:], maps, iterators, op.payload().clone()))

    def emit_index(builder: Builder, loop: int) -> Value:
        outer, within = (builder.value(linalg.Index(dim=it)) for it in (loop, inner[loop]))
        return builder.index(apply(builder, _D0 * _D1 + _D2, [outer, tiles[loop], within]))

    for index in index_ops(packed.body):
        if index.dim in tiles:
            Rewriter().replace(index, [emit_index(Rewriter(index), index.dim)])
    if limits:
        skip_trips(packed, limits, emit_index)
    results = [
        rewriter.value(linalg.Unpack(result, output, **layout.fields())) if layout.axes else result
        for result, output, layout in zip(packed.results, op.outputs, layouts[first:], strict=True)
    ]
    rewriter.replace(op, results)
    return packed


def _divides(tile: StaticOrDynamic, size: int | None) -> bool:
    return isinstance(tile, int) and size is not None and size % tile == 0


def _check(op: linalg.Structured, sizes: Sequence[StaticOrDynamic], tiles: dict[int, StaticOrDynamic]) -> None:
    if not op.is_on_tensors or not all(can_zero(it.type.scalar) for it in op.operands if linalg.is_array(it)):
        raise op.error("can be packed only on tensors of numbers")
    if len(sizes) != op.loop_count or any(isinstance(tile, int) and tile < 0 for tile in tiles.values()):
        raise op.error(f"needs a size that isn't negative for each of its {op.loop_count} loops")
    for position, map in enumerate(op.indexing_maps):
        for loop in tiles:
            if [it for it in map.results if loop in loops_in(it)] not in ([], [AffineDim(loop)]):
                raise op.error(f"can't be packed along loop #{loop}, which isn't one subscript of operand #{position}")
    check_reordering(op, [*range(op.loop_count), *tiles], "packed")


def pack_greedily(
    op: linalg.Structured,
    sizes: Sequence[StaticOrDynamic],
    order: Sequence[int] = (0, 1, 2),
    multiples: Sequence[int] = (),
) -> linalg.Generic | None:
    """Finds the loops m, n and k of a matrix product in the op, if it has any, and packs them by `sizes`.

    `order` has the place of each among the three innermost loops. One with a multiple is padded to that, as one tile.
    """
    if len(op.inputs) != 2 or len(op.outputs) != 1:
        return None
    lhs, rhs, out = (set(plain_loops(map.results)) for map in op.indexing_maps)
    summed = {loop for loop in range(op.loop_count) if not op.is_independent(loop)}
    classes = lhs & out - rhs - summed, rhs & out - lhs - summed, lhs & rhs & summed
    if not all(classes):
        return None
    rewriter, loops = Rewriter(op), [max(found) for found in classes]
    tiles = dict(zip(loops, sizes, strict=True))
    for loop, multiple in zip(loops, multiples, strict=False):
        if multiple:
            tiles[loop] = apply(
                rewriter, _D0.ceildiv(multiple) * multiple, [size_of(rewriter, *op.loop_dimensions()[loop])]
            )
    nesting = [loop for loop in range(op.loop_count) if loop not in loops] + [loops[order.index(at)] for at in range(3)]
    _check(op, [tiles.get(loop, 0) for loop in range(op.loop_count)], {it: tiles[it] for it in loops if tiles[it] != 0})
    check_reordering(op, nesting, "packed")
    rewriter.replace(op, generic := linalg.Generic.like(op))
    interchange(generic, nesting)
    return pack(generic, [tiles.get(loop, 0) for loop in nesting])


class Transposed(NamedTuple):
    op: linalg.Generic
    pack: linalg.Pack
    unpack: linalg.Unpack | None


def pack_transpose(
    relayout: linalg.Relayout, op: linalg.Structured, outer: Sequence[int] = (), inner: Sequence[int] = ()
) -> Transposed:
    """Permutes the outer and the inner dimensions of an operand of `op`, given the op that packs or unpacks it."""
    old, unpack = _pack_and_unpack(relayout, op)
    rank, position = old.source.type.rank, op.operands.index(old.result)
    for order, count in ((outer, rank), (inner, len(old.tiles))):
        if order and sorted(order) != list(range(count)):
            raise relayout.error(f"needs a permutation of {count} dimensions, unlike {list(order)}")
    inner = inner or range(len(old.tiles))

    def permuted(it: linalg.Relayout) -> Layout:
        outer_now = it.outer_dims_perm or range(rank)
        axes, tiles = [it.inner_dims_pos[at] for at in inner], [it.tiles[at] for at in inner]
        return Layout(axes, tiles, [outer_now[at] for at in outer] or it.outer_dims_perm)

    rewriter, operands, maps = Rewriter(old), list(op.operands), list(op.indexing_maps)
    new = permuted(old).emit_pack(rewriter, old.source, old.padding_value)
    axes = [*(outer or range(rank)), *[rank + at for at in inner]]
    operands[position], maps[position] = new.result, AffineMap.projection(len(axes), axes).compose(maps[position])
    first = len(op.inputs)
    generic = make_generic(operands[:first], operands[first:], maps, op.iterator_types, op.payload().clone())
    rewriter.replace(op, generic)
    rewriter.erase(old)
    if unpack:
        rewriter.replace(unpack, unpack := linalg.Unpack(unpack.source, unpack.dest, **permuted(unpack).fields()))
    return Transposed(generic, new, unpack)


def _pack_and_unpack(relayout: linalg.Relayout, op: linalg.Structured) -> tuple[linalg.Pack, linalg.Unpack | None]:
    is_result = isinstance(relayout, linalg.Unpack) and relayout.source.owner is op
    packing = op.outputs[relayout.source.index].owner if is_result else relayout
    if not (isinstance(packing, linalg.Pack) and packing.result.sole_user is op):
        raise relayout.error("must pack an operand just for the op, or unpack the result of such an operand")
    if packing.result not in op.outputs:
        return packing, None
    unpack = op.results[op.outputs.index(packing.result)].sole_user
    if not (
        isinstance(unpack, linalg.Unpack) and unpack.source.owner is op and len(unpack.tiles) == len(packing.tiles)
    ):
        raise op.error("must have the result of a packed output used by one 'linalg.unpack' alone")
    return packing, unpack
