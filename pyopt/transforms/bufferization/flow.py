"""What the ops of a function say of their tensors, and what follows from that before anything is decided."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from pyopt.dialects.bufferization.interface import READ, Access, Bufferization, Context, Use, is_tensor
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.transforms.bufferization.timeline import Timeline


def values_of(op: Op) -> list[Value]:
    """Its results, and the arguments of its blocks."""
    if not op.regions:
        return list(op.results)
    return [*op.results, *(value for region in op.regions for block in region.blocks for value in block.arguments)]


def has_tensors(op: Op) -> bool:
    if any(map(is_tensor, op.operands)) or any(map(is_tensor, values_of(op))):
        return True
    return isinstance(op, FunctionLike) and any(
        map(is_tensor, Block([*op.signature.inputs, *op.signature.results]).arguments)
    )


class Flow:
    def __init__(self, root: Op, context: Context) -> None:
        self.context = context
        self.timeline = Timeline(root, self._runs_once)
        self.ops = [op for op in self.timeline.start if has_tensors(op)]  # outer ones first
        self.bufferizations = {op: found for op in self.ops if (found := context.describe(op))}
        self.accesses: dict[Use, Access] = {}
        self.origins: dict[Value, list[Use]] = defaultdict(list)  # the operands in whose buffer a value may be
        for op in self.ops:
            stated = self.bufferizations[op].accesses if op in self.bufferizations else {}
            for position, operand in enumerate(op.operands):
                if is_tensor(operand):
                    access = self.accesses[Use(op, position)] = stated.get(position, READ)
                    for alias in access.aliases:
                        self.origins[alias].append(Use(op, position))
        self._once: dict[Op, bool] = {}
        self.read_values = self._find_read_values()
        self._definitions: dict[Value, Value | None] = {}
        self._wholes: dict[Value, Value] = {}
        for result in self.results():
            self._definitions[result] = self._find_definition(result)
            self._wholes[result] = self.common_source(result, self.whole) or result
        self._in_slot: dict[Op, set[Value]] = defaultdict(set)

    def _runs_once(self, op: Op) -> bool:
        if op not in self._once:
            found = self.bufferizations.get(op) or (
                self.context.describe(op) if op.regions and not op.results else None
            )
            self._once[op] = bool(found and found.runs_once)
        return self._once[op]

    def results(self) -> Iterable[Value]:
        """Each after those that it may stem from."""
        return (result for op in self.timeline.end for result in op.results if is_tensor(result))

    def described(self, value: Value) -> Bufferization | None:
        op = value.block.parent_op if isinstance(value.owner, Block) else value.owner
        return self.bufferizations.get(op) if op else None

    # Reads.

    def _find_read_values(self) -> set[Value]:
        passed_to = defaultdict(list)
        for use, access in self.accesses.items():
            for later in access.read_through:
                passed_to[later].append(use.value)
        found, pending = set(), [use.value for use, access in self.accesses.items() if access.reads]
        while pending:
            if (value := pending.pop()) not in found:
                found.add(value)
                pending += passed_to.get(value, ())
        return found

    def is_read(self, use: Use) -> bool:
        """Taking a view counts if the view is read, since it may be copied right there."""
        access = self.accesses[use]
        return access.reads or any(later in self.read_values for later in access.read_through)

    # Contents.

    def definition(self, value: Value) -> Value | None:
        """The tensor whose contents this one shows: itself, or the one that it is a view of. `None` if it has none."""
        return self._definitions.get(value, value)

    def _find_definition(self, result: Value) -> Value | None:
        """A choice among tensors is a new one. That loses no conflict, since choosing reads them all."""
        found, origins = self.described(result), self.origins.get(result, ())
        if found and found.contents == "undefined":
            return None
        if not (found and origins) or found.contents == "new" or any(self.accesses[use].writes for use in origins):
            return result
        earlier = {value for use in origins if (value := self.definition(use.value))}
        if len(earlier) > 1 or any(self.timeline.position(it) > self.timeline.position(result) for it in earlier):
            return result
        return earlier.pop() if earlier else None

    # Places.

    def whole(self, value: Value) -> Value:
        """The earliest tensor whose buffer this one fills, element by element, if all is in place."""
        return self._wholes.get(value, value)

    def common_source(self, value: Value, source_of: Callable[[Value], Value]) -> Value | None:
        """What `source_of` gives for all origins of the value, if that is one thing, and the value fills each."""
        origins = self.origins.get(value, ())
        sources = {source_of(use.value) for use in origins}
        is_whole = all(value in self.accesses[use].equivalents for use in origins)
        return sources.pop() if is_whole and len(sources) == 1 else None

    def lies_in_slot(self, value: Value, insertion: Op) -> bool:
        is_slot, known = self.bufferizations[insertion].is_slot, self._in_slot[insertion]
        assert is_slot
        seen, pending = set(), [value]
        earliest = self.timeline.position(insertion.operands[1])  # of the destination, from which any slot is taken
        while pending:
            current = pending.pop()
            if current not in seen and current not in known and not is_slot(current):
                if self.timeline.position(current) < earliest or not (origins := self.origins.get(current)):
                    return False
                seen.add(current)
                pending += [use.value for use in origins]
        known |= seen
        return True
