"""Follows a memref back: to the buffers that it may refer to, and to its place in the memref that it is cut from."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Formula
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.regions import incoming_values
from pyopt.ir.interfaces.views import NamedBuffer, ViewLike, view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType


def is_buffer(value: Value) -> bool:
    return isinstance(value.type, MemRefType | UnrankedMemRefType)


def is_allocation(value: Value) -> bool:
    op = value.owner
    return isinstance(op, Op) and ("allocate", value) in (op.effects() or ())


def underlying_buffers(value: Value) -> list[Value]:
    """Looks through views and control flow. That leaves allocations, arguments, named buffers and other results."""
    found, seen, pending = [], {value}, [value]
    for current in pending:
        source = view_source_of(current)
        earlier = [source] if source else incoming_values(current)
        if not earlier:
            found.append(current)
        for other in earlier or ():
            if other not in seen:
                seen.add(other)
                pending.append(other)
    return found or [value]  # in unreachable code, views may form a cycle


def identity_of(value: Value) -> Hashable:
    """Equal for two copies of the op that makes a view, or that fetches a buffer by its name."""
    op = value.owner
    is_named = isinstance(op, NamedBuffer) and op.buffer_name is not None
    if not isinstance(op, Op) or not (is_named or (view_source_of(value) and op.effects() == ())):
        return value
    operands = [operand if (number := integer_of(operand)) is None else number for operand in op.operands]
    return op.name, op.attributes, tuple(operands), value.type


class Span(NamedTuple):
    """Along one axis of a base: `size` indices, from `offset` on, `stride` apart. The view's `axis` counts them."""

    offset: Formula
    stride: Formula
    size: Formula
    axis: int | None  # `None` if the view leaves it out

    def avoids(self, other: "Span") -> bool:
        """Whether the two surely share no index: one ends before the other begins, or they interleave."""
        if self._ends_before(other) or other._ends_before(self):
            return True
        period = self.stride.divisor, other.stride.divisor
        distance = (self.offset - other.offset).number
        return distance is not None and period[0] == period[1] > 1 and distance % period[0] != 0

    def _ends_before(self, other: "Span") -> bool:
        last = self.offset + (self.size - 1) * self.stride
        return min(self.stride.range.least, other.stride.range.least) >= 0 and (last + 1).is_at_most(other.offset)


class Window(NamedTuple):
    """The elements of a view, as a box in `base`: the first memref behind it that isn't such a box itself."""

    base: Value
    spans: Sequence[Span]  # one for each axis of the base

    def avoids(self, other: "Window") -> bool:
        """Whether the two surely share no element."""
        if identity_of(self.base) != identity_of(other.base) or not has_distinct_elements(self.base):
            return False
        return any(mine.avoids(theirs) for mine, theirs in zip(self.spans, other.spans, strict=True))

    def part(self, indices: Sequence[Formula], sizes: Sequence[int]) -> "Window":
        """The box of these sizes that starts at these indices of the view."""
        spans = [
            span
            if span.axis is None
            else span._replace(offset=span.offset + indices[span.axis] * span.stride, size=Formula(sizes[span.axis]))
            for span in self.spans
        ]
        return self._replace(spans=spans)


def window_of(view: Value, bounds: Bounds) -> Window:
    rank = view.type.rank if isinstance(view.type, MemRefType) else 0
    spans = [Span(Formula(0), Formula(1), bounds[Dimension(view, axis)], axis) for axis in range(rank)]
    seen = set()
    while view not in seen and isinstance(op := view.owner, ViewLike) and view.index == 0:
        if (axes := op.viewed_axes()) is None:
            break
        seen.add(view)
        inner, spans, view = spans, [], op.view_source
        for offset, stride, axis in axes:
            span = Span(Formula(0), Formula(1), Formula(1), None) if axis is None else inner[axis]
            step = bounds[stride]
            spans.append(span._replace(offset=bounds[offset] + span.offset * step, stride=span.stride * step))
    return Window(view, spans)


def has_distinct_elements(buffer: Value) -> bool:
    """Whether different indices are sure to give different elements. With a stride of 0, say, they don't."""
    type = buffer.type
    if not isinstance(type, MemRefType):
        return False
    if not type.layout:
        return True
    if not type.strided:
        return False
    axes = [(stride, size) for stride, size in zip(type.strided.strides, type.shape, strict=True) if size != 1]
    if any(stride is None for stride, _ in axes):
        return False
    reach: int | None = 0  # how far the axes with smaller strides lead
    for step, size in sorted(((abs(stride or 0), size) for stride, size in axes), key=lambda axis: axis[0]):
        if reach is None or step <= reach:
            return False
        reach = None if size is None else reach + step * (size - 1)
    return True
