"""The interfaces of ops that give a buffer without allocating it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pyopt.ir.graph import Value
from pyopt.ir.operation import Op


class ViewedAxis(NamedTuple):
    """Along one axis of its source, a view reaches `offset + i * stride`, where `i` is its own index along `axis`."""

    offset: Value | int
    stride: Value | int
    axis: int | None  # `None` if the view leaves it out, and reaches only the offset


class ViewLike(Op):
    """An op whose first result, if it has one, refers to the memory of one of its operands."""

    @property
    def view_source(self) -> Value:
        """Unless overridden, the first operand."""
        return self.operands[0]

    def viewed_axes(self) -> Sequence[ViewedAxis] | None:
        """One for each axis of the source, if the view is a box in it. Aliasing can then tell two boxes apart."""
        return None


class NamedBuffer(Op):
    """An op that fetches a buffer by a name, such as a global or a binding. It neither reads nor writes it."""

    @property
    def buffer_name(self) -> Hashable | None:
        """Buffers of different names don't overlap. `None` if the op doesn't say which buffer it fetches."""
        raise NotImplementedError


def view_source_of(value: Value) -> Value | None:
    """The buffer of which `value` is directly a view, if it is one."""
    op = value.owner
    return op.view_source if isinstance(op, ViewLike) and value.index == 0 else None
