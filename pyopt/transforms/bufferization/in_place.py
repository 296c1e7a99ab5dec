"""Decides for each tensor operand whether its op may work on that tensor's buffer, or needs another.

Putting an operand in place joins its alias set with those of the results that then share its buffer. That is refused
if the joint buffer would be

- written between the definition of a tensor in it and a read of that tensor,
- written by another op, or for another operand, while an op works on it,
- written though it is read-only, or
- written by several trips of a parallel loop.

The choice is greedy. By default it goes from the last op to the first.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from pyopt.dialects.bufferization.interface import Clash, Lane, Use, is_tensor
from pyopt.dialects.bufferization.rewriter import Copies
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import UnrankedType
from pyopt.ir.traits import Terminator
from pyopt.support.diagnostics import Diagnostic, report
from pyopt.support.explanations import is_explaining
from pyopt.support.source import Location
from pyopt.transforms.bufferization.alias_sets import AliasSet, Read, Write
from pyopt.transforms.bufferization.flow import Flow, values_of
from pyopt.transforms.bufferization.timeline import Timing


class Conflict(NamedTuple):
    """Why an operand can't be in place."""

    reason: str
    notes: Sequence[tuple[Location, str]] = ()


def _note(use: Use, what: str) -> tuple[Location, str]:
    return use.op.location, f"'{use.op.written_name}' {what} operand #{use.position}"


class InPlaceAnalysis:
    """Implements `Findings` for the ops that ask."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.timeline = flow, flow.timeline
        self.conflicts: dict[Use, Conflict] = {}  # all other operands are in place
        self._sets: dict[Value, AliasSet] = {}
        self._buffers: dict[Value, Value] = {}  # the earliest tensor that is surely in the same buffer
        self._levels = len(self.timeline.start).bit_length()
        self._gather()
        uses_by_op = defaultdict(list)
        for use, access in flow.accesses.items():
            if access.must_be_in_place:
                self._force(use)
            elif access.writes or access.aliases:
                uses_by_op[use.op].append(use)
        for use in chain.from_iterable(uses_by_op.get(op, ()) for op in self._order()):
            if conflict := self._try_in_place(use):
                self.conflicts[use] = conflict
        self._settle()

    def set_of(self, value: Value) -> AliasSet:
        if value not in self._sets:
            new = self._sets[value] = AliasSet(value, self.timeline.position(value))
            new.read_only += [value] * (not self.flow.described(value) and value not in self.flow.origins)
        return self._sets[value]

    def _gather(self) -> None:
        for bufferization in self.flow.bufferizations.values():
            for value in filter(is_tensor, bufferization.read_only):
                self.set_of(value).read_only.append(value)
            for group in filter(None, bufferization.shared):
                self._join(list(dict.fromkeys(map(self.set_of, group))))
        for use, access in self.flow.accesses.items():
            if self.flow.is_read(use) and (definition := self.flow.definition(use.value)):
                for first, last in self.timeline.spans(definition, use.op):
                    self.set_of(use.value).add_read(Read(first, last, use))
            if access.lingers:
                self.set_of(use.value).add_read(Read(self.timeline.start[use.op], len(self.timeline.start) - 1, use))

    def _order(self) -> Iterable[Op]:
        options, bottom_up = self.flow.context.options, self.flow.ops[::-1]
        if options.seed:
            return random.Random(options.seed).sample(bottom_up, len(bottom_up))
        if options.heuristic == "top-down":
            return self.timeline.end
        if options.heuristic == "bottom-up":
            return bottom_up
        first = dict.fromkeys(op for op in bottom_up if op.has(Terminator))
        for op in bottom_up:  # the ops that a terminator's operands stem from
            if any(user in first and user.block is op.block for result in op.results for user in result.users):
                first[op] = None
        return first | dict.fromkeys(bottom_up)

    # Deciding.

    def _force(self, use: Use) -> None:
        if conflict := self._try_in_place(use):
            error = use.op.error(f"must have operand #{use.position} in place, but {conflict.reason}")
            for note in conflict.notes:
                error.note(*note)
            raise error

    def _try_in_place(self, use: Use) -> Conflict | None:
        access = self.flow.accesses[use]
        sets = list(dict.fromkeys(map(self.set_of, [use.value, *access.aliases])))
        confinement = self.timeline.confinement(use.op) if access.writes else 0
        writes = [use] if access.writes else [each.writes[0].use for each in sets if each.writes]
        if writes:
            if read_only := next((each.read_only[0] for each in sets if each.read_only), None):
                notes = [_note(writes[0], "writes"), (read_only.location or use.op.location, "this is read-only")]
                return Conflict("a read-only buffer would be written", notes)
            if min(each.earliest for each in sets) < max(confinement, *(each.confinement for each in sets)):
                return Conflict("trips that may run at once would write one buffer", [_note(writes[0], "writes")])
            for read, write in self._overlaps(use, sets):
                if self._intrudes(write, read):
                    notes = [_note(write, "writes"), _note(read, "is at work on")]
                    return Conflict("two tensors would be computed in one buffer at once", notes)
                if self._disturbs(write, read):
                    notes = [_note(write, "writes"), _note(read, "needs the old contents of")]
                    return Conflict("a tensor would be overwritten before it is read", notes)
        joint = self._join(sets)
        if access.writes:
            joint.add_write(Write(self.timeline.start[use.op], use))
            joint.add_read(self._work(use))
            joint.confinement = max(joint.confinement, confinement)
        return None

    def _work(self, use: Use) -> Read:
        """A loop or a call may read back what it writes, even if it needs none of the old contents."""
        return Read(self.timeline.start[use.op], self.timeline.end[use.op], use)

    def _overlaps(self, use: Use, sets: Sequence[AliasSet]) -> Iterator[tuple[Use, Use]]:
        """The reads and writes that would newly meet."""
        for each in sets if self.flow.accesses[use].writes else ():
            yield from ((read.use, use) for read in each.reads_live_at(self.timeline.start[use.op], self._levels))
            yield from ((use, write.use) for write in each.writes_during(self._work(use)))
        for first, second in combinations(sets, 2):
            yield from first.overlaps(second, self._levels)

    def _intrudes(self, write: Use, other: Use) -> bool:
        first, last, _ = self._work(other)
        return self.flow.accesses[other].writes and write != other and first <= self.timeline.start[write.op] <= last

    def _disturbs(self, write: Use, read: Use) -> bool:
        accesses, start = self.flow.accesses, self.timeline.start
        if accesses[read].lingers and start[write.op] > start[read.op]:
            return True
        definition = self.flow.definition(read.value)
        if not definition or (definition.owner is write.op and definition in accesses[write].aliases):
            return False
        timing = self.timeline.timing(definition, write.op, read.op)
        if timing is Timing.NEVER or (timing is Timing.ONCE and write == read):
            return False
        clash = Clash(read, write, is_repeated=timing is Timing.REPEATED)
        asked = filter(None, map(self.flow.bufferizations.get, dict.fromkeys([read.op, write.op])))
        return not any(op.tolerates and op.tolerates(clash, self) for op in asked)

    def _join(self, sets: Sequence[AliasSet]) -> AliasSet:
        largest = max(sets, key=len)
        for other in sets:
            if other is not largest:
                largest.absorb(other)
                self._sets.update(dict.fromkeys(other.members, largest))
        return largest

    def same_elements(self, first: Value, second: Value) -> bool:
        return first.type is second.type and self.flow.whole(first) is self.flow.whole(second)

    def lies_in_slot(self, value: Value, insertion: Op) -> bool:
        return self.flow.lies_in_slot(value, insertion)

    # Once all is decided.

    def _settle(self) -> None:
        for op in self.timeline.end:
            if bufferization := self.flow.bufferizations.get(op):
                for value in values_of(op):
                    is_in_place = not any(use in self.conflicts for use in self.flow.origins.get(value, ()))
                    if is_in_place and (source := self.flow.common_source(value, self._buffer_of)):
                        self._buffers[value] = source
                if bufferization.settle:
                    bufferization.settle(self)

    def _buffer_of(self, value: Value) -> Value:
        return self._buffers.get(value, value)

    def same_buffer(self, first: Value, second: Value) -> bool:
        return self._buffer_of(first) is self._buffer_of(second)

    def equate(self, result: Value, use: Use) -> None:
        if use not in self.conflicts:
            self._buffers[result] = self._buffer_of(use.value)

    def hand_over(self, loop: Op, lanes: Sequence[Lane]) -> None:
        taken = {self.set_of(lane.use.value) for lane in lanes if lane.stays}
        holders = defaultdict(list)
        for argument in filter(is_tensor, lanes[0].use.op.block.arguments if lanes else ()):
            holders[self.set_of(argument)].append(argument)
        for use, _, own in (lane for lane in lanes if not lane.stays):
            aliases = self.set_of(use.value)
            receivers = [self.set_of(value) for value in self.flow.accesses[use].receivers]
            if aliases.earliest <= self.timeline.start[loop]:
                self.conflicts[use] = Conflict("the loop would carry a buffer that belongs to a tensor outside it")
            elif aliases in taken or any(argument not in own for argument in holders[aliases]):
                self.conflicts[use] = Conflict("the loop would carry the buffer of another of its tensors")
            elif aliases.read_only and any(each.writes for each in receivers):
                self.conflicts[use] = Conflict("the loop would carry a read-only buffer, which is then written")
            else:
                taken.add(aliases)
                for each in receivers:
                    each.read_only += aliases.read_only[:1]


def plan_copies(flow: Flow, conflicts: dict[Use, Conflict]) -> Copies:
    """Of a view, the result is copied, since it is never larger than the operand."""
    copies = Copies({}, {})
    for use, access in flow.accesses.items():
        if not (conflict := conflicts.get(use)):
            continue
        needs_contents = flow.is_read(use) and bool(flow.definition(use.value))
        match access.aliases:
            case [result] if isinstance(result.type, UnrankedType):  # only the operand can be copied
                copies.operands[use] = needs_contents
            case [result] if not access.writes and result.owner is use.op and len(flow.origins[result]) == 1:
                is_new = flow.definition(result) is result
                needs_contents = copies.results[result] = (needs_contents or is_new) and result in flow.read_values
            case _:
                copies.operands[use] = needs_contents
        if is_explaining():
            outcome = "is copied" if needs_contents else "gets a new buffer"
            message = f"operand #{use.position} of '{use.op.written_name}' {outcome}, since {conflict.reason}"
            remark = Diagnostic("remark", use.op.location, message)
            for note in conflict.notes:
                remark.note(*note)
            report(remark)
    return copies
