"""What the ops of a function do to memory, and which processor does it, once their work is shared out.

A *processor* is an invocation or a workgroup. Two accesses *line up* if each element that both touch belongs to the
same processor in both, in every trip of the loops around them. Then their order is kept without any waiting.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Bounds
from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.formulas import Formula
from pyopt.analysis.views import Span, Window, identity_of, is_allocation, is_buffer, window_of
from pyopt.dialects import cf, gpu, spirv
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.views import NamedBuffer, ViewLike
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.ir.traits import IsolatedFromAbove, Terminator

Kernel = FunctionLike | gpu.Launch


class Share(NamedTuple):
    """How the work of an op is split: by x, y and z, a loop and how many of its trips a processor takes at a time.

    With no axes, the first processor does it all. With `None`, the split follows no axis of any operand.
    """

    op: Op
    axes: Sequence[tuple[int, int]] | None = None


class Access(NamedTuple):
    op: Op
    effect: str  # "read", "write", "free" or "unknown"
    buffer: Value | None  # `None` may be any
    owners: Hashable | None = None  # equal for accesses that line up; `None` lines up with nothing

    @property
    def writes(self) -> bool:
        return self.effect != "read"


class Accesses:
    """For a function that is about to be mapped, and so may take the buffers that it writes for distinct.

    A `gpu.launch` may stand for the function. Nothing is assumed of its buffers.
    """

    def __init__(self, function: Kernel, shares: Sequence[Share]) -> None:
        self.function, self._bounds = function, Bounds()
        host = function.enclosing(FunctionLike) if isinstance(function, gpu.Launch) else None
        self.aliasing = Aliasing(host or function, as_mapped=host is None)
        self.shared = {share.op: list(self._of_share(share)) for share in shares}
        inside = {op for share in shares for op in share.op.walk()}
        self.beside = [access for op in function.body.walk() if op not in inside for access in self._of_op(op)]

    def conflict(self, first: Access, second: Access) -> bool:
        """Whether one may write an element that another processor touches in the other."""
        if not (first.writes or second.writes) or (first.owners is not None and first.owners == second.owners):
            return False
        if not (first.buffer and second.buffer):
            return True
        if not self.aliasing.may_share_buffer(first.buffer, second.buffer):
            return False
        one, other = window_of(first.buffer, self._bounds), window_of(second.buffer, self._bounds)
        limits = [limit for span in (*one.spans, *other.spans) for limit in (span.offset, span.stride, span.size)]
        loops = [loop for loop in loops_around(first.op) if loop.contains(second.op)]
        return not one.avoids(other) or any(_varies(limit, loop) for limit in limits for loop in loops)

    def is_own(self, buffer: Value) -> bool:
        """Whether the kernel itself allocates the buffer."""
        return is_allocation(buffer) and self.function.body.defines(buffer)

    @cached_property
    def call_graph(self) -> CallGraph:
        return CallGraph.of(self.function.top_level_op)

    def _of_share(self, share: Share) -> Iterator[Access]:
        op = share.op
        if isinstance(op, Tileable):
            for position, operand in enumerate(op.operands):
                if is_buffer(operand):
                    effect = "write" if position in op.destination_positions else "read"
                    yield Access(op, effect, operand, self._owners(op, position, share.axes))
        for inner in op.walk()[1:]:
            yield from (it for it in self._of_op(inner) if not (it.buffer and self._is_local(it.buffer, op)))

    def _is_local(self, buffer: Value, op: Op) -> bool:
        return all(is_allocation(it) and op.regions[0].defines(it) for it in self.aliasing.buffers(buffer))

    def _of_op(self, op: Op) -> list[Access]:
        """Without those of the ops inside it."""
        if (effects := op.effects()) is not None:
            return [Access(op, effect, value) for effect, value in effects if effect != "allocate"]
        if _may_be_repeated(op):
            return []
        if not (isinstance(op, CallLike) and self.call_graph.callee(op)):
            return [Access(op, "unknown", None)]
        kinds = set()
        for callee in self.call_graph.reached_from(op):
            kinds |= set() if callee.body.blocks else {"unknown"}
            for inner in callee.body.walk():
                if not self.call_graph.callee(inner):
                    kinds |= {it.effect for it in self._of_op(inner) if not _is_in_own_buffer(it, self.aliasing)}
        return [Access(op, "read" if kinds == {"read"} else "unknown", None)] if kinds else []

    def _owners(self, op: Tileable, position: int, axes: Sequence[tuple[int, int]] | None) -> Hashable | None:
        if not axes:
            return None if axes is None else ()
        window = window_of(op.operands[position], self._bounds)
        along = {span.axis: place for place, span in enumerate(window.spans) if span.axis is not None}
        walked = [op.walked_axis(position, loop) for loop, _ in axes]
        places = [along[axis] for axis in walked if axis is not None and axis in along]
        if len(places) < len(axes):
            return None
        rulers = [(place, window.spans[place].offset, window.spans[place].stride) for place in places]
        slabs: list[Hashable] = []
        for loop in loops_around(op):
            if _moves_base(window.base, loop):
                return None
            if any(_varies(limit, loop) for _, *limits in rulers for limit in limits if isinstance(limit, Formula)):
                found = [self._slab(window, counter, loop) for counter in loop.induction_variables]
                if not found or None in found:
                    return None
                slabs += found
        return identity_of(window.base), *rulers, *slabs, *[size for _, size in axes]

    def _slab(self, window: Window, counter: Value, loop: Op) -> Hashable | None:
        """The axis and the offset that give each value of an induction variable elements of its own, if any do."""
        trip = self._bounds[counter]

        def keeps_apart(span: Span) -> bool:
            factor = next((span.offset.terms.get(unknown, 0) for unknown in trip.terms), 0)
            if _varies(span.offset - trip * factor, loop) or span.stride.range.least < 0:
                return False
            return ((span.size - 1) * span.stride + 1).is_at_most(abs(factor) * trip.divisor)

        if not trip.terms:
            return ()
        return next(((place, span.offset) for place, span in enumerate(window.spans) if keeps_apart(span)), None)


def loops_around(op: Op) -> list[LoopLike]:
    """Innermost first."""
    around = takewhile(
        lambda outer: not (outer.has(IsolatedFromAbove) or isinstance(outer, gpu.Launch)), op.ancestors()
    )
    return [outer for outer in around if isinstance(outer, LoopLike)]


def _varies(formula: Formula, loop: Op) -> bool:
    values = [key.shaped if isinstance(key, Dimension) else key for key in formula.inputs]
    return any(not isinstance(value, Value) or _defines(loop, value) for value in values)


def _moves_base(base: Value, loop: Op) -> bool:
    """An allocation inside the loop is new in each trip, which is as good as staying in place."""
    if not _defines(loop, base) or is_allocation(base):
        return False
    maker = base.owner
    return not isinstance(maker, NamedBuffer | ViewLike) or any(_defines(loop, it) for it in maker.operands)


def _defines(loop: Op, value: Value) -> bool:
    return any(region.defines(value) for region in loop.regions)


def _may_be_repeated(op: Op) -> bool:
    """These hide their effects so that no pass removes them, but write nothing."""
    return op.has(Terminator) or isinstance(op, NamedBuffer | ViewLike | cf.Assert | gpu.Barrier | spirv.ControlBarrier)


def _is_in_own_buffer(access: Access, aliasing: Aliasing) -> bool:
    return bool(access.buffer and all(map(is_allocation, aliasing.buffers(access.buffer))))
