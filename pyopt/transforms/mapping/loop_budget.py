"""Bounds how many loop iterations one invocation of a kernel runs.

It matters for lavapipe, Mesa's CPU driver, which silently leaves loops early once they have run long enough. There
each invocation has one budget for all its loops, and the pass that finds a loop finished counts too.
"""

from collections.abc import Mapping, Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Range
from pyopt.dialects import scf
from pyopt.dialects.gpu.bounds import assume_launch
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols

LAVAPIPE_BUDGET = 65_535


def is_lavapipe(device_name: str) -> bool:
    return device_name.startswith("llvmpipe")


class IterationCounter:
    """For one launch, whose integer arguments are `known`. A loop that it can't bound counts once, and is noted."""

    def __init__(self, grid: Sequence[int], block: Sequence[int], known: Mapping[Value, int]) -> None:
        self.grid, self.block, self.symbols, self.bounds = grid, block, Symbols(), Bounds()
        self.unbounded: dict[Op, None] = {}
        self.trips: dict[Op, int] = {}
        self._callers: list[Op] = []
        for value, number in known.items():
            self.bounds.assume(value, Range(number, number))

    def passes_in(self, function: Op) -> int:
        assume_launch(self.bounds, function, self.grid, self.block)
        self._callers.append(function)
        passes = self._count(function)
        self._callers.pop()
        return passes

    def _count(self, op: Op) -> int:
        """Both branches of a condition count, since neighbouring invocations run in step."""
        if isinstance(op, CallLike) and op.called and (callee := self.symbols.lookup(op, op.called)):
            if callee in self._callers:
                raise op.error("is recursive, which a device doesn't allow")
            return self.passes_in(callee)
        inside = sum(self._count(nested) for region in op.regions for block in region.blocks for nested in block)
        if not isinstance(op, LoopLike):
            return inside
        trips = self._most_trips(op) if isinstance(op, scf.For) else None
        if trips is None:
            self.unbounded[op], trips = None, 1
        self.trips[op] = trips
        return (trips + 1) * (inside + 1)

    def _most_trips(self, loop: scf.For) -> int | None:
        """`None` if nothing but the width of some integer bounds them."""
        lower, upper, step = (self.bounds[limit] for limit in (loop.lower, loop.upper, loop.step))
        distance = (upper - lower).range.most
        is_vague = distance >= 2**31 - 1 and upper.number is None
        if is_vague or (loop.unsigned and upper.range.least < 0) or distance >= 2**62:
            return None
        return -(-max(distance, 0) // max(step.range.least, 1))
