"""Computes a slice of a tensor where it is taken, so that the whole tensor needn't be made.

    %whole = linalg.exp ins(%a) outs(%empty)
    scf.for %i ... {
      %part = tensor.extract_slice %whole[%i] [8] [1]

becomes

    scf.for %i ... {
      %part = linalg.exp ins(tensor.extract_slice %a[%i] [8] [1]) outs(tensor.extract_slice %empty[%i] [8] [1])
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Formula, minimum
from pyopt.dialects import scf, tensor
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import SliceOp, all_equal
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import has_no_effects, integer_of, is_dead
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tile, Tileable
from pyopt.rewrite.patterns import Refusal
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError


class Fused(NamedTuple):
    producer: Tileable  # it stays, for its other users or for the caller to erase
    op: Op  # its work on the tile; slices among its operands can be fused in their turn
    value: Value  # what took the place of the slice


class _Carrier(NamedTuple):
    """A loop, and the position of a tensor among those that it carries or shares."""

    loop: scf.For | scf.Forall
    position: int

    @property
    def init(self) -> Value:
        return self.loop.inits[self.position]

    @property
    def argument(self) -> Value:
        return self.loop.body.arguments[len(self.loop.induction_variables) + self.position]

    @property
    def update(self) -> Op | Block | None:
        """The one op that gives the tensor's next version."""
        if isinstance(self.loop, scf.For):
            return self.loop.terminator.operands[self.position].owner
        writes = [write for write in self.loop.writes if write.operands[1] is self.argument]
        return writes[0] if len(writes) == 1 else None

    @property
    def counters(self) -> list[tuple[Value, StaticOrDynamic, StaticOrDynamic, StaticOrDynamic]]:
        """Each induction variable, with its bounds and its step."""
        if isinstance(loop := self.loop, scf.For):
            return [(loop.induction_variable, loop.lower, loop.upper, loop.step)]
        return list(zip(loop.induction_variables, loop.lower, loop.upper, loop.step, strict=True))


def sliced_result(extract: tensor.ExtractSlice) -> Value:
    """The slice's source, or what that starts as if loops carry it."""
    carriers = _carriers(extract.source)
    return carriers[-1].init if carriers else extract.source


def fuse_producer_of_slice(
    rewriter: Rewriter, extract: tensor.ExtractSlice, *, tiles_cover: bool = False
) -> Fused | Refusal:
    """Replaces the slice with the work of its producer on that tile. On a refusal, the IR is as it was.

    The source may be a tensor that loops carry, if each trip puts back the tile that it took and no other trip
    takes that. If the tiles also cover the tensor, the loops then start from the producer's output. `tiles_cover`
    promises that they do, where the sizes don't show it.
    """
    carriers, whole = _carriers(extract.source), sliced_result(extract)
    if not isinstance(producer := whole.owner, Tileable) or isinstance(producer, tensor.InsertSlice):
        return Refusal("the slice is not taken from the result of an op that can be tiled")
    if not has_no_effects(producer):
        return Refusal("the producer has effects, which each tile would repeat")
    if not all_equal(extract.mixed_strides, 1):
        return Refusal("the slice has a stride other than 1")
    bounds = Bounds()
    if carriers and not _is_untouched(extract, carriers, bounds):
        return Refusal("an earlier trip of the loops may have changed the slice")
    in_place = bool(carriers) and _is_only_reader(extract, carriers)
    in_place = in_place and (tiles_cover or _covers(extract, carriers, bounds))

    rewriter.start_at(extract)
    before, position = extract.prev, producer.tied_position(whole.index)
    tile = producer.tile_of_result(rewriter, whole.index, Tile(extract.mixed_offsets, extract.mixed_sizes))
    if not (tile and _can_cut(producer, tile)):
        _erase_unused(rewriter, before, extract)
        return Refusal("no tile of the producer's loops gives just this slice")
    operands = list(producer.operands)
    if in_place:
        outermost = carriers[-1].loop
        inits = list(outermost.inits)
        inits[carriers[-1].position], operands[position] = operands[position], extract.source
        rewriter.set_operands(outermost, [*outermost.operands[: -len(inits)], *inits])
    tiled, updated = producer.emit_tile(rewriter, tile, [operands[at] for at in producer.destination_positions])
    value = _as_slice(rewriter, part_in(updated[whole.index]), extract)
    rewriter.replace_uses(extract.result, value)
    _erase_unused(rewriter, before, extract, keep=tiled)
    rewriter.erase(extract)
    return Fused(producer, tiled, value)


def part_in(updated: Value) -> Value:
    """What the work of a tile has put into one of its outputs."""
    return updated.owner.source if isinstance(updated.owner, tensor.InsertSlice) else updated


def _can_cut(producer: Tileable, tile: Tile) -> bool:
    """An output that a cut loop doesn't walk would pass values from one tile to the next."""
    for loop in filter(tile.cuts, range(len(tile.sizes))):
        if any(producer.walked_axis(position, loop) is None for position in producer.destination_positions):
            return False
        try:
            producer.check_tile_size(loop, integer_of(tile.sizes[loop]))
        except CompileError:
            return False
    return True


def _as_slice(rewriter: Rewriter, part: Value, extract: tensor.ExtractSlice) -> Value:
    if dropped := extract.dropped_dims:
        rank = len(sizes := extract.mixed_sizes)
        part = rewriter.value(tensor.ExtractSlice.build(part, [0] * rank, sizes, [1] * rank, dropped))
    return cast_to(rewriter, part, extract.result.type)


def _erase_unused(rewriter: Rewriter, after: Op | None, before: Op, keep: Op | None = None) -> None:
    op = before.prev
    while op and op is not after:
        previous = op.prev
        if op is not keep and is_dead(op):
            rewriter.erase(op)
        op = previous


# Slices of a tensor that loops carry.


def _carriers(value: Value) -> list[_Carrier]:
    """The loops that pass a tensor down to where it is `value`, innermost first."""
    found = []
    while isinstance(value.owner, Block) and isinstance(loop := value.owner.parent_op, scf.For | scf.Forall):
        found.append(_Carrier(loop, value.index - len(loop.induction_variables)))
        value = found[-1].init
    return found


def _is_untouched(extract: tensor.ExtractSlice, carriers: Sequence[_Carrier], bounds: Bounds) -> bool:
    """Whether the slice still holds what the loops started with. The trips of a parallel loop don't overlap."""
    if len(carriers) == 1 and isinstance(carriers[0].loop, scf.Forall):
        return True
    if not _puts_back(extract, carriers, bounds):
        return False
    return all(
        _walks(extract, bounds, variable, step) or bounds[upper].is_at_most(bounds[lower] + bounds[step])
        for carrier in carriers
        if isinstance(carrier.loop, scf.For)
        for variable, lower, upper, step in carrier.counters
    )


def _puts_back(extract: tensor.ExtractSlice, carriers: Sequence[_Carrier], bounds: Bounds) -> bool:
    """Whether all that the loops do to the tensor is to replace the slice."""
    for inner, outer in pairwise(carriers):
        passed_on = isinstance(outer.loop, scf.For) and outer.loop.terminator.operands[outer.position]
        if passed_on is not inner.loop.results[inner.position]:
            return False
    insert = carriers[0].update
    if not (isinstance(insert, tensor.SliceInsertion) and insert.dest is extract.source):
        return False
    return formulas_of(insert, bounds) == formulas_of(extract, bounds)


def formulas_of(op: SliceOp, bounds: Bounds) -> list[Formula]:
    return [bounds[number] for numbers in op.slice for number in numbers]


def _walks(
    extract: tensor.ExtractSlice, bounds: Bounds, variable: Value, step: StaticOrDynamic
) -> tuple[int, int] | None:
    """An axis along which each trip takes a slice of its own, and the factor from the variable to the offset."""
    for axis, (offset, size) in enumerate(zip(extract.mixed_offsets, extract.mixed_sizes, strict=True)):
        for factor in (1, max(bounds[size].range.most, 1)):
            if bounds[offset] == bounds[variable] * factor and bounds[size].is_at_most(bounds[step] * factor):
                return axis, factor
    return None


def _is_only_reader(extract: tensor.ExtractSlice, carriers: Sequence[_Carrier]) -> bool:
    """Whether nothing else in the loops sees the tensor's first contents, and the slice is replaced."""
    update = carriers[0].update
    if not (isinstance(update, Op) and _puts_back(extract, carriers, Bounds())):
        return False
    expected: list[set[Op]] = [{extract, update}]
    expected += ({inner.loop} for inner in carriers[:-1])
    for carrier, allowed in zip(carriers, expected, strict=True):
        users = [user for user, _ in carrier.argument.uses() if not isinstance(user, tensor.Dim)]
        if len(users) != len(allowed) or set(users) != allowed:
            return False
    versions = [*update.results, *[inner.loop.results[inner.position] for inner in carriers[:-1]]]
    return all(version.sole_user for version in versions)


def slices_cover(extract: tensor.ExtractSlice, loop: scf.Forall) -> bool:
    """Whether the trips of the loop take each element of the source exactly once."""
    return extract.parent_op is loop and _covers(extract, [_Carrier(loop, 0)], Bounds())


def _covers(extract: tensor.ExtractSlice, carriers: Sequence[_Carrier], bounds: Bounds) -> bool:
    """Whether the slices of all trips together are known to be the whole tensor."""
    whole, offsets, sizes = sliced_result(extract), extract.mixed_offsets, extract.mixed_sizes
    extents = [bounds[Dimension(whole, axis)] for axis in range(len(sizes))]
    left = set(range(len(sizes)))
    for variable, lower, upper, step in (counter for carrier in carriers for counter in carrier.counters):
        if bounds[lower].number == 0 and bounds[upper].range.least > 0 and bounds[upper].is_at_most(bounds[step]):
            continue  # one trip
        if not (walked := _walks(extract, bounds, variable, step)) or walked[0] not in left:
            return False
        axis, factor = walked
        is_full = minimum(bounds[step] * factor, extents[axis] - bounds[offsets[axis]]).is_at_most(bounds[sizes[axis]])
        if not (is_full and bounds[lower].number == 0 and extents[axis].is_at_most(bounds[upper] * factor)):
            return False
        left.remove(axis)
    return all(bounds[offsets[axis]].number == 0 and extents[axis].is_at_most(bounds[sizes[axis]]) for axis in left)
