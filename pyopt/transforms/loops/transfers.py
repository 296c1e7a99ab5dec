"""Moves accesses to memrefs out of loops: reads of what stays the same, and reads that are written back."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import groupby, product, takewhile
from typing import NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Bounds
from pyopt.analysis.views import Window, has_distinct_elements, is_buffer, window_of
from pyopt.dialects import arith, memref, scf, vector
from pyopt.dialects._shaped.sizes import size_of
from pyopt.dialects.scf.carried import retype
from pyopt.ir.builder import Builder
from pyopt.ir.effects import Effect
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, Pure
from pyopt.rewrite.analyses import invalidate_analyses
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.common import Counted, emit_runs, surely_runs, with_carried
from pyopt.transforms.loops.invariants import hoist_invariants
from pyopt.transforms.transfers import is_plain

_Pair = tuple[Op, Op]  # a read, and the write that follows it

_MOST_NUMBERED = 256  # elements of one access


def hoist_transfers(root: Op, *, guards: bool = True) -> None:
    """Hoists invariant ops, then transfers. An unregistered op is taken to touch only the buffers that it gets.

    With `guards`, a loop goes into an `scf.if` where it isn't known to run, or the lanes to be in bounds.
    """
    for loop in reversed(_loops_in(root)):
        hoist_invariants(loop)
        invalidate_analyses(root)
        _Hoister(root, guards=False).hoist_reads(loop)
    _Hoister(root, guards).hoist_pairs(root)


def hoist_transfer_pairs(root: Op) -> bool:
    """Lets loops that are known to run carry what they read and write back in each trip."""
    return _Hoister(root, guards=False).hoist_pairs(root)


def _loops_in(root: Op) -> list[Counted]:
    return [op for op in root.walk()[1:] if isinstance(op, Counted)]


class _Place(NamedTuple):
    """A box of elements. `order` says how the lanes lie in it."""

    buffer: Value
    box: Window
    order: object

    def may_touch(self, other: "_Place", aliasing: Aliasing) -> bool:
        return aliasing.may_share_buffer(self.buffer, other.buffer) and not self.box.avoids(other.box)

    def is_same(self, other: "_Place") -> bool:
        return (self.buffer, self.box.spans, self.order) == (other.buffer, other.box.spans, other.order)

    @property
    def keeps_lanes_apart(self) -> bool:
        """If two lanes are one element, what is read back isn't what was written."""
        moving = [span for span in self.box.spans if span.size.number != 1]
        has_steps = all(span.stride.range.least > 0 for span in moving)
        return not moving or has_distinct_elements(self.buffer) or (has_steps and has_distinct_elements(self.box.base))

    def numbered(self) -> tuple[Hashable, Sequence[tuple[int, ...]]]:
        """A frame, and the box's elements in it. Two boxes in one frame overlap just if they share an element."""
        spans = self.box.spans
        sizes = [span.size.number or 0 if span.stride.number == 1 else 0 for span in spans]
        if not (0 < math.prod(sizes) <= _MOST_NUMBERED and has_distinct_elements(self.box.base)):
            return None, [()]
        ranges = [
            range(span.offset.constant, span.offset.constant + size) for span, size in zip(spans, sizes, strict=True)
        ]
        return (self.box.base, *[span.offset - span.offset.constant for span in spans]), list(product(*ranges))


class _Neighbours:
    """Finds the accesses that may overlap, without comparing each pair in an unrolled loop."""

    def __init__(self, places: Mapping[Op, _Place], aliasing: Aliasing) -> None:
        self.places, self.aliasing = places, aliasing
        self.positions = {op: position for position, op in enumerate(places)}
        self.numbered = {op: place.numbered() for op, place in places.items()}
        self.by_frame: dict[tuple[Value, Hashable], list[Op]] = {}
        self.by_element: dict[Hashable, list[Op]] = {}
        for op, (frame, elements) in self.numbered.items():
            self.by_frame.setdefault((places[op].buffer, frame), []).append(op)
            for element in elements:
                self.by_element.setdefault((frame, element), []).append(op)

    def of(self, access: Op) -> list[Op]:
        """In the order of the text, and with the access itself."""
        place, (frame, elements) = self.places[access], self.numbered[access]
        near = {op: None for element in elements for op in self.by_element[frame, element]}
        for (buffer, other), ops in self.by_frame.items():
            if other != frame and self.aliasing.may_share_buffer(place.buffer, buffer):
                near |= dict.fromkeys(ops)
        found = [op for op in near if op is access or place.may_touch(self.places[op], self.aliasing)]
        return sorted(found, key=self.positions.__getitem__)


class _Hoister:
    def __init__(self, root: Op, guards: bool) -> None:
        self.aliasing, self.bounds = Aliasing.of(root), Bounds.of(root)
        self.guards = guards

    def hoist_reads(self, loop: Counted) -> None:
        effects = [self._effects(op) for op in loop.body.walk()]
        if None in effects:
            return
        written = [value for listed in effects for effect, value in listed or () if effect != "read"]
        for read in loop.body.entry.ops:
            if not isinstance(read, vector.TransferRead) or any(map(loop.body.defines, read.operands)):
                continue
            is_stable = is_buffer(read.base) and not any(
                self.aliasing.may_share_buffer(read.base, it) for it in written
            )
            if is_stable and (surely_runs(loop, self.bounds) or read.is_speculatable()):
                Rewriter(loop).move(read)

    def hoist_pairs(self, root: Op) -> bool:
        """Outer loops go first, so that a pair leaves a whole nest at once, under one guard."""
        changed = False
        for body in [loop.body.entry for loop in _loops_in(root)]:  # a loop may be replaced, but keeps its body
            loop = body.parent_op
            assert isinstance(loop, Counted)
            runs, may_guard = surely_runs(loop, self.bounds), self.guards and isinstance(loop, scf.For)
            pairs = list(self._pairs(loop)) if runs or may_guard else []
            if pairs := [pair for pair in pairs if may_guard or not _shows_padding(*pair)]:
                if isinstance(loop, scf.For) and (not runs or any(_shows_padding(*pair) for pair in pairs)):
                    _guard(loop, [read for read, write in pairs if _shows_padding(read, write)])
                _hoist(loop, pairs)
                changed = True
        return changed

    def _effects(self, op: Op) -> Sequence[tuple[Effect, Value]] | None:
        effects = op.effects()
        known = [(effect, value) for effect, value in effects or () if value]
        return known if effects is not None and len(known) == len(effects) else None

    def _pairs(self, loop: Counted) -> Iterator[_Pair]:
        places: dict[Op, _Place] = {}
        others: list[Value] = []
        for op in loop.body.walk():
            if place := _place_of(op, self.bounds):
                places[op] = place
            elif (effects := self._effects(op)) is None:
                return
            else:
                others += [value for _, value in effects]
        neighbours, others = _Neighbours(places, self.aliasing), list(dict.fromkeys(others))
        for write, place in places.items():
            if not (isinstance(write, vector.TransferWrite | memref.Store) and place.keeps_lanes_apart):
                continue
            match neighbours.of(write):
                case [read, last] if last is write and read.results and places[read].is_same(place):
                    is_alone = not any(self.aliasing.may_share_buffer(place.buffer, other) for other in others)
                    if is_alone and self._can_move(loop, read, write):
                        yield read, write

    def _can_move(self, loop: Counted, read: Op, write: Op) -> bool:
        """A write's first operand is the value, and the others say where it goes."""
        if read.block is not write.block or any(map(loop.body.defines, [*read.operands, *write.operands[1:]])):
            return False
        between = takewhile(lambda op: op is not loop, read.ancestors())
        return all(isinstance(op, Counted) and surely_runs(op, self.bounds) for op in between)


def _place_of(op: Op, bounds: Bounds) -> _Place | None:
    if not isinstance(op, memref.Load | memref.Store | vector.Transfer):
        return None
    indices = [bounds[index] for index in op.indices]
    if not isinstance(op, vector.Transfer):
        return _Place(op.memref, window_of(op.memref, bounds).part(indices, [1] * len(indices)), None)
    if not is_plain(op):
        return None
    lanes = dict(zip(op.axes, op.vector_type.shape, strict=True))
    box = window_of(op.base, bounds).part(indices, [lanes.get(axis, 1) for axis in range(len(indices))])
    return _Place(op.base, box, (op.permutation_map, op.vector_type, op.in_bounds))


def _shows_padding(read: Op, write: Op) -> bool:
    return isinstance(read, vector.Transfer) and not all(read.in_bounds) and not _lanes_only_reach(write, read.result)


def _lanes_only_reach(write: Op, value: Value) -> bool:
    """Lanes out of bounds are padding in each trip. Carrying other values in them is right if no one can tell."""
    reached = [value]
    for current in reached:
        for user in current.users:
            if isinstance(user, vector.ShapeCast) or (user.has(Elementwise) and user.has(Pure)):
                reached += [result for result in user.results if result not in reached]
            elif user is not write:
                return False
    return True


def _guard(loop: scf.For, reads: Sequence[Op]) -> None:
    """Runs the loop only if it has a trip and these reads are in bounds. Else a copy of it runs, if that may matter."""
    rewriter = Rewriter(loop)
    tests = [emit_runs(rewriter, loop), *[test for read in reads for test in _emit_bounds_tests(rewriter, read)]]
    condition = reduce(lambda *pair: rewriter.value(arith.AndI(*pair)), tests)
    choice = rewriter.add(scf.If.build(condition, loop.result_types, with_else=bool(reads or loop.results)))
    rewriter.replace_all_uses(loop.results, choice.results)
    for block in choice.otherwise.blocks:
        rewriter.start_at(block.terminator)
        block.terminator.set_operands(rewriter.add(loop.clone()).results if reads else loop.inits)
    rewriter.start_at(choice.then.entry.terminator)
    rewriter.move(loop)
    choice.then.entry.terminator.set_operands(loop.results)


def _emit_bounds_tests(builder: Builder, read: Op) -> Iterator[Value]:
    assert isinstance(read, vector.TransferRead)
    for axis, lanes, is_inside in zip(read.axes, read.vector_type.shape, read.in_bounds, strict=True):
        if axis is not None and not is_inside:
            size = builder.index(size_of(builder, read.base, axis))
            last_start = builder.value(arith.SubI(size, builder.constant(lanes)))
            yield builder.value(arith.CmpI(read.indices[axis], last_start, predicate="sle"))


def _hoist(loop: Counted, pairs: Sequence[_Pair]) -> None:
    rewriter, body, following = Rewriter(), loop.body.entry, loop.next
    for _, group in groupby(pairs, key=lambda pair: pair[0].block):
        reads, writes = zip(*group, strict=True)
        inner = takewhile(lambda op: op.regions[0].entry is not body, reads[0].ancestors())
        bodies = [body, *[op.regions[0].entry for op in inner][::-1]]
        users, count, nest = [list(read.result.users) for read in reads], len(reads), []
        values: Sequence[Value] = [read.result for read in reads]
        for block in bodies:
            assert isinstance(block.parent_op, Counted)
            nest.append(with_carried(rewriter, block.parent_op, values))
            values = nest[-1].carried[-count:]
        for read, value, earlier_users in zip(reads, values, users, strict=True):
            Rewriter().replace_uses_in(read.result, value, where=set(earlier_users).__contains__)
        values = [write.operands[0] for write in writes]
        for level in reversed(nest):
            terminator = level.body.entry.terminator
            terminator.set_operands([*terminator.operands[:-count], *values])
            values = level.results[-count:]
        for read, write, value in zip(reads, writes, values, strict=True):
            Rewriter().set_operand(write, 0, value)
            Rewriter(nest[0]).move(read)
            rewriter.move_to(nest[0].block, following).move(write)


def hoist_broadcasts(root: Op) -> None:
    """Where a loop yields a broadcast of which the next trip extracts the source again, it carries the source."""
    for loop in root.walk(scf.For):
        for position, (carried, yielded) in enumerate(zip(loop.carried, loop.terminator.operands, strict=True)):
            part, whole = carried.sole_user, yielded.owner
            if not (isinstance(part, vector.Extract) and isinstance(whole, vector.Broadcast) and part.is_exact):
                continue
            if part.result.type is whole.source.type and not any(map(loop.body.defines, part.dynamic_position)):
                _carry_part(loop, position, part, whole)


def _carry_part(loop: scf.For, position: int, part: vector.Extract, whole: vector.Broadcast) -> None:
    init, output, type = loop.inits[position], loop.outputs[position], whole.result.type
    rewriter = Rewriter(loop)
    first = rewriter.value(vector.Extract.build(init, part.position))
    Rewriter().set_operand(loop, len(loop.operands) - len(loop.inits) + position, first)
    Rewriter().set_operand(loop.terminator, position, whole.source)
    loop.carried[position].type = first.type
    rewriter.replace(part, loop.carried[position])

    def restore(builder: Builder, last: Value) -> Value:
        spread = builder.value(vector.Broadcast(last, result=type))
        return (
            spread
            if surely_runs(loop, Bounds())
            else builder.value(arith.Select(emit_runs(builder, loop), spread, init))
        )

    retype(output, first.type, restore, Rewriter.after(loop))
    if not whole.is_used:
        rewriter.erase(whole)
