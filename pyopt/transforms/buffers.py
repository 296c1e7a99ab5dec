"""Finds the buffer behind a view, and tells whether ops may touch the same elements."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from pyopt.ir.graph import Value
from pyopt.ir.interfaces.tiling import Tileable
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import IsolatedFromAbove, Pure

# The ops that fetch a buffer by its name, and the attribute that holds this.
_NAME_KEYS = {"memref.get_global": "name", "hal.interface.binding.subspan": "binding", "iree.placeholder": "binding"}


def _view_op(value: Value) -> Op | None:
    """The op whose first result is `value`, and a view of its first operand."""
    op = value.owner
    if not (isinstance(op, Op) and op.has(Pure) and op.operands and value.index == 0):
        return None
    return op if isinstance(op.operands[0].type, MemRefType) else None


def fetches_by_name(op: Op) -> bool:
    """Such an op writes nothing, though some hide their effects so that no pass removes them."""
    return op.name in _NAME_KEYS


def view_key(value: Value) -> Hashable:
    """Equal for two copies of the op that makes a view, or that fetches a buffer by its name."""
    op = value.owner
    if isinstance(op, Op) and (_view_op(value) or (op.name in _NAME_KEYS and _storage(value) is not value)):
        return op.name, op.attributes, op.operands, value.type
    return value


def buffer_of(value: Value) -> Value:
    seen: set[Value] = set()  # in unreachable code, views may form a cycle
    while value not in seen and (view := _view_op(value)):
        seen.add(value)
        value = view.operands[0]
    return value


def may_overlap(first: Value, second: Value) -> bool:
    """Different arguments, allocations, globals and bindings are taken not to."""
    one, other = _storage(buffer_of(first)), _storage(buffer_of(second))
    return one is None or other is None or one is other


def _storage(buffer: Value) -> object | None:
    """The buffer's name, or else itself. `None` if control flow, a `select` or a call picks it at run time."""
    op = buffer.owner
    if not isinstance(op, Op):
        parent = op.parent_op
        return buffer if op.is_entry and parent and parent.has(IsolatedFromAbove) else None
    if op.name in _NAME_KEYS:
        return op.attributes.get(_NAME_KEYS[op.name]) or buffer
    takes_buffers = any(isinstance(type, MemRefType) for type in op.operand_types)
    return None if op.regions or takes_buffers or op.effects() is None else buffer


class Access(NamedTuple):
    """An op's use of a buffer, whose elements are shared out among invocations or workgroups.

    Two accesses with equal `owners` give each element to the same one of these. `None` equals nothing.
    """

    buffer: Value
    owners: Hashable | None
    writes: bool

    def conflicts_with(self, other: "Access") -> bool:
        lined_up = self.owners is not None and self.owners == other.owners
        return (self.writes or other.writes) and not lined_up and may_overlap(self.buffer, other.buffer)


def accesses_of(op: Tileable, owners_at: Callable[[int], Hashable | None]) -> list[Access]:
    """One for each memref. `owners_at` takes its position among the operands."""
    first_output = len(op.operands) - len(op.outputs)
    return [
        Access(operand, owners_at(position), writes=position >= first_output)
        for position, operand in enumerate(op.operands)
        if isinstance(operand.type, MemRefType)
    ]
