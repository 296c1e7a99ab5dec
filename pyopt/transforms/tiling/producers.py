"""Fuses the producers of tensors into loops that read them tile by tile."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import cast

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import scf, tensor
from pyopt.ir.dominance import Dominance
from pyopt.ir.effects import has_no_effects, is_dead
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import DestinationStyle, destination_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tile, Tileable
from pyopt.rewrite.patterns import CANONICALIZATIONS, Pattern, Refusal
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.subsets import slice_of_slice
from pyopt.transforms.tiling.fusion import formulas_of, fuse_producer_of_slice, sliced_result, slices_cover
from pyopt.transforms.tiling.slices import SLICES_OF_RESHAPES, can_slice, emit_padded_part


def covers_outputs(op: Op) -> bool:
    """Whether the tiles of the op together write all of its results, as they do if a loop walks each axis."""
    if not isinstance(op, Tileable):
        return False
    loops = range(len(op.iterator_types))
    return all(
        {op.walked_axis(op.tied_position(result.index), loop) for loop in loops} >= set(range(result.type.rank))
        for result in op.results
        if isinstance(result.type, TensorType)
    )


def fuse_all_producers(tiled: Op, loop: Op, *, tiles_cover: bool = False, through_reshapes: bool = False) -> None:
    """Fuses into `loop` the producers of the slices that `tiled` takes, then those of theirs, and so on.

    With `through_reshapes`, slices also move in front of other slices, casts and reshapes.
    """
    rewriter, pending, producers = Rewriter(), deque(_slices_for(tiled, loop)), []
    rules = [*CANONICALIZATIONS.for_op(tensor.ExtractSlice), *map(Pattern, [slice_of_slice, *SLICES_OF_RESHAPES])]
    while pending:
        extract = pending.popleft()
        if (
            not extract.parent
            or not isinstance(producer := sliced_result(extract).owner, Op)
            or loop.contains(producer)
        ):
            continue
        block, following, previous = extract.block, extract.next, extract.prev
        if _fuse_slice(rewriter, extract, tiles_cover) or (
            through_reshapes and any(rule.apply(extract, rewriter) for rule in rules)
        ):
            producers.append(producer)
            op = previous.next if previous else block.first
            while op and op is not following:
                pending += op.walk(tensor.ExtractSlice)
                op = op.next
    _erase_unused(rewriter, producers)


def _slices_for(tiled: Op, loop: Op) -> list[tensor.ExtractSlice]:
    return [
        it for operand in tiled.operands if isinstance(it := operand.owner, tensor.ExtractSlice) and loop.contains(it)
    ]


def _fuse_slice(rewriter: Rewriter, extract: tensor.ExtractSlice, tiles_cover: bool) -> tuple[Op, Value] | Refusal:
    """Gives the producer's work on the tile, and what took the place of the slice."""
    if isinstance(pad := extract.source.owner, tensor.Pad):
        if not can_slice(pad) or extract.dropped_dims or set(extract.static_strides) - {1}:
            return Refusal("the padding isn't one value, or the slice isn't a plain box")
        rewriter.start_at(extract)
        op, value = emit_padded_part(rewriter, pad, Tile(extract.mixed_offsets, extract.mixed_sizes))
        rewriter.replace(extract, value)
        return op, value
    fused = fuse_producer_of_slice(rewriter, extract, tiles_cover=tiles_cover)
    return fused if isinstance(fused, Refusal) else (fused.op, fused.value)


def _erase_unused(rewriter: Rewriter, producers: Iterable[Op]) -> None:
    """Users come first. Those that only ask for a size can ask the destination."""
    for producer in producers:
        for result in producer.results if producer.parent else ():
            _measure_destination(rewriter, result)
        if producer.parent and is_dead(producer):
            rewriter.erase(producer)


def _measure_destination(rewriter: Rewriter, result: Value) -> None:
    if destination := destination_of(result):
        for user in [user for user in result.users if isinstance(user, tensor.Dim)]:
            rewriter.set_operands(user, [destination, user.index])


def fuse_into(producers: Op | Sequence[Op], loop: Op, *, tiles_cover: bool = False) -> tuple[list[Op], Op]:
    """Moves the work of the producers into `loop`, at each use. Gives the new ops, and the loop as it is then.

    Where a slice of its result is taken, a producer computes just that. Elsewhere it is copied whole. If its result is
    also used behind an `scf.forall`, and the slices make up all of it, the loop gets a result for it.
    `tiles_cover` promises that the trips of the loop together write all of its results.
    """
    waiting, fused = list(dict.fromkeys([producers] if isinstance(producers, Op) else producers)), []
    for producer in waiting:
        if not has_no_effects(producer):
            raise producer.error("may have effects, which each trip of the loop would repeat")
        if producer.contains(loop) or loop.contains(producer):
            raise producer.error("is in the loop already, or around it")
    rewriter, done = Rewriter(), list[Op]()
    while found := next(((it, ops) for it in waiting if (ops := _fuse_uses(rewriter, it, loop, tiles_cover))), None):
        producer, (new, loop) = found
        fused += new
        done.append(producer)
        _erase_unused(rewriter, [producer])
        waiting = [it for it in waiting if it.parent]
    if unused := [producer for producer in waiting if producer not in done]:
        raise unused[0].error("can't be fused: the loop takes no slice of its results that could be computed there")
    return fused, loop


def _fuse_uses(rewriter: Rewriter, producer: Op, loop: Op, tiles_cover: bool) -> tuple[list[Op], Op] | None:
    new = []
    for extract in loop.walk(tensor.ExtractSlice):
        if extract.parent and (whole := sliced_result(extract)).owner is producer:
            box = extract.slice
            is_yielded = isinstance(loop, scf.Forall) and _should_yield(extract, loop)
            fused = _fuse_slice(rewriter, extract, tiles_cover and _is_shared_by(extract.source, loop))
            if not isinstance(fused, Refusal):
                new.append(fused[0])
                _work_in_place(rewriter, fused[0], loop)
                if is_yielded:
                    assert isinstance(loop, scf.Forall)
                    loop = _with_result(rewriter, loop, whole, tensor.ParallelInsertSlice.build(fused[1], whole, *box))
    for result in producer.results:
        _measure_destination(rewriter, result)
    for user in [op for op in loop.walk()[1:] if any(operand.owner is producer for operand in op.operands)]:
        rewriter.start_at(user.parent_op if isinstance(user.parent_op, scf.InParallel) else user)
        new.append(copy := rewriter.add(producer.clone()))
        rewriter.set_operands(user, [copy.results[it.index] if it.owner is producer else it for it in user.operands])
    return (new, loop) if new else None


def _work_in_place(rewriter: Rewriter, op: Op, loop: Op) -> None:
    """A destination that is the trip's own part of a shared tensor's first value is taken from the shared tensor."""
    if not (isinstance(loop, scf.Forall) and isinstance(op, DestinationStyle)):
        return
    bounds = Bounds()
    for extract in (it.owner for it in op.destinations if isinstance(it.owner, tensor.ExtractSlice)):
        for init, shared in zip(loop.inits, loop.shared, strict=True):
            writes = [it for it in loop.writes if isinstance(it, tensor.ParallelInsertSlice) and it.dest is shared]
            if extract.source is init and [formulas_of(it, bounds) for it in writes] == [formulas_of(extract, bounds)]:
                rewriter.set_operands(extract, [shared, *extract.operands[1:]])


def _is_shared_by(value: Value, loop: Op) -> bool:
    return isinstance(loop, scf.Forall) and value in loop.shared


def _later_users(value: Value, loop: Op) -> list[Op]:
    dominance, first = Dominance(), loop.results[:1]
    users = [user for user in value.users if not isinstance(user, tensor.Dim)]
    return [user for user in users if first and dominance.dominates(first[0], user)]


def _should_yield(extract: tensor.ExtractSlice, loop: scf.Forall) -> bool:
    whole = extract.source
    return bool(destination_of(whole) and _later_users(whole, loop)) and slices_cover(extract, loop)


def _with_result(rewriter: Rewriter, loop: scf.Forall, whole: Value, write: tensor.ParallelInsertSlice) -> scf.Forall:
    """A loop in the place of this one, which also puts the tiles of `whole` together for its later users."""
    users, destination = _later_users(whole, loop), destination_of(whole)
    assert destination
    rewriter.start_at(loop)
    types = [*loop.result_types, whole.type]
    wider = rewriter.add(loop.create(loop.operands, types, loop.attributes, [loop.body.take()]))
    wider.inits = (*loop.inits, cast("Value[TensorType]", destination))
    rewriter.set_operand(write, 1, wider.body.entry.add_argument(whole.type, loop.location))
    rewriter.replace(loop, wider.results[:-1])
    rewriter.move_to(wider.terminator.regions[0].entry).add(write)
    for user in users:
        rewriter.set_operands(user, [wider.results[-1] if it is whole else it for it in user.operands])
    return wider
