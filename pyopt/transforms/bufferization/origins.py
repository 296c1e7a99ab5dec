"""Whether two memrefs are in the same allocation, which decides what may be freed.

That is another question than whether their accesses conflict: disjoint views are in one allocation, and no promise
about arguments keeps a caller from passing one buffer twice.
"""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from pyopt.analysis.views import underlying_buffers
from pyopt.dialects import arith
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.views import NamedBuffer, view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.traits import HeapAllocation, StackAllocation


class Kind(IntEnum):
    FRESH = 0  # allocated in this function
    OLDER = 1  # there before the function began
    UNKNOWN = 2


class Origin(NamedTuple):
    buffers: frozenset[Value]  # what the memref may refer to
    kind: Kind  # the least known among them


def view_base(value: Value) -> Value:
    seen = set()  # in unreachable code, views may form a cycle
    while value not in seen and (source := view_source_of(value)):
        seen.add(value)
        value = source
    return value


def _kind_of(buffer: Value) -> Kind:
    owner = buffer.owner
    if isinstance(owner, Block):
        return Kind.OLDER if owner.is_entry and isinstance(owner.parent_op, FunctionLike) else Kind.UNKNOWN
    if owner.has(HeapAllocation) or owner.has(StackAllocation):
        return Kind.FRESH
    return Kind.OLDER if isinstance(owner, NamedBuffer) else Kind.UNKNOWN


def _is_allocated_later(buffer: Value, argument: Value) -> bool:
    """Whether the buffer is made in the very block that was given the argument."""
    return isinstance(buffer.owner, Op) and _kind_of(buffer) is Kind.FRESH and argument.owner is buffer.block


class Origins:
    def __init__(self) -> None:
        self._known: dict[Value, Origin] = {}

    def of(self, value: Value) -> Origin:
        if value not in self._known:
            found, seen, pending = set(), set(), underlying_buffers(value)
            while pending:
                if (buffer := pending.pop()) not in seen:
                    seen.add(buffer)
                    if isinstance(choice := buffer.owner, arith.Select):
                        pending += underlying_buffers(choice.if_true) + underlying_buffers(choice.if_false)
                    else:
                        found.add(buffer)
            self._known[value] = Origin(frozenset(found), max(map(_kind_of, found), default=Kind.UNKNOWN))
        return self._known[value]

    def same_allocation(self, first: Value, second: Value) -> bool | None:
        """`None` if only the run can tell."""
        first, second = view_base(first), view_base(second)
        if first is second:
            return True
        if _is_allocated_later(first, second) or _is_allocated_later(second, first):
            return False
        one, other = self.of(first), self.of(second)
        if not one.buffers.isdisjoint(other.buffers):
            return True if len(one.buffers) == 1 == len(other.buffers) else None
        return False if one.kind + other.kind <= Kind.OLDER else None

    def loners(self, values: Sequence[Value]) -> list[bool]:
        """For each memref, whether it is surely in another allocation than all the others."""
        origins = [self.of(value) for value in values]
        sharers = Counter(buffer for origin in origins for buffer in origin.buffers)
        kinds = Counter(origin.kind for origin in origins)

        def is_alone(origin: Origin) -> bool:
            rivals = sum(kinds[kind] - (kind is origin.kind) for kind in Kind if kind + origin.kind > Kind.OLDER)
            return not rivals and all(sharers[buffer] == 1 for buffer in origin.buffers)

        return list(map(is_alone, origins))
