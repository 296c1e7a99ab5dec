"""Finds the buffer behind a view."""

from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import IsolatedFromAbove, Pure


def view_op(value: Value) -> Op | None:
    """The op whose first result is `value`, and a view of its first operand."""
    op = value.owner
    if not (isinstance(op, Op) and op.has(Pure) and op.operands and value.index == 0):
        return None
    return op if isinstance(op.operands[0].type, MemRefType) else None


def buffer_of(value: Value) -> Value:
    while view := view_op(value):
        value = view.operands[0]
    return value


def may_overlap(first: Value, second: Value) -> bool:
    """Different arguments, allocations and bindings are taken not to."""
    first, second = buffer_of(first), buffer_of(second)
    if first is second or _is_chosen(first) or _is_chosen(second):
        return True
    one, other = first.owner, second.owner
    return isinstance(one, Op) and isinstance(other, Op) and _names_buffer(one) and one.attributes is other.attributes


def _is_chosen(buffer: Value) -> bool:
    """Whether control flow or a `select` picks the buffer at run time."""
    if isinstance(op := buffer.owner, Op):
        return bool(op.regions) or any(isinstance(type, MemRefType) for type in op.operand_types)
    parent = buffer.block.parent_op
    return not (buffer.block.is_entry and parent and parent.has(IsolatedFromAbove))


def _names_buffer(op: Op) -> bool:
    return op.name == "memref.get_global"
