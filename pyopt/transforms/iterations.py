"""Bounds how many loop iterations one invocation of a kernel runs.

It matters for lavapipe, Mesa's CPU driver, which silently leaves loops early once they have run long enough. There
each invocation has one budget for all its loops, and the pass that finds a loop finished counts too.
"""

from collections.abc import Callable, Mapping, Sequence
from math import inf

from pyopt.dialects import arith, func, gpu, scf
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols

LAVAPIPE_BUDGET = 65_535

Range = tuple[float, float]  # the least and the greatest value
_ANY = (-inf, inf)
_MONOTONIC: dict[type[Op], Callable[[float, float], float]] = {
    arith.MinSI: min,
    arith.MaxSI: max,
    arith.MulI: lambda lhs, rhs: lhs and rhs and lhs * rhs,  # zero times infinity is zero here
}
_DIVISIONS = (arith.DivSI, arith.DivUI, arith.FloorDivSI, arith.CeilDivSI, arith.CeilDivUI)


class IterationCounter:
    """For one launch, whose integer arguments are `known`. A loop that it can't bound counts once, and is noted."""

    def __init__(self, grid: Sequence[int], block: Sequence[int], known: Mapping[Value, int]) -> None:
        self.grid, self.block, self.symbols = grid, block, Symbols()
        self.unbounded: dict[Op, None] = {}
        self.ranges: dict[Value, Range] = {value: (number, number) for value, number in known.items()}
        self._callers: list[Op] = []

    def passes_in(self, op: Op) -> int:
        """Both branches of a condition count, since neighbouring invocations run in step."""
        if isinstance(op, func.Call) and (callee := self.symbols.lookup(op, op.callee)):
            if callee in self._callers:
                raise op.error("is recursive, which a device doesn't allow")
            self._callers.append(callee)
            passes = self.passes_in(callee)
            self._callers.pop()
            return passes
        inside = sum(self.passes_in(nested) for region in op.regions for block in region.blocks for nested in block)
        if not isinstance(op, scf.For | scf.While):
            return inside
        trips = self._most_trips(op) if isinstance(op, scf.For) else inf
        if trips == inf:
            self.unbounded[op], trips = None, 1
        return (int(trips) + 1) * (inside + 1)

    def _most_trips(self, loop: scf.For) -> float:
        distance, step = self._distance(loop.lower, loop.upper), self.range_of(loop.step)[0]
        wraps = loop.unsigned and self.range_of(loop.upper)[0] < 0
        return inf if distance == inf or wraps else -(-max(distance, 0) // max(step, 1))

    def _distance(self, lower: Value, upper: Value) -> float:
        """A tile's loop ends a short way after its start, wherever that is."""
        distance = self.range_of(upper)[1] - self.range_of(lower)[0]
        match upper.owner:
            case arith.AddI(operands=(lhs, rhs)) if lower in (lhs, rhs):
                return self.range_of(rhs if lhs is lower else lhs)[1]
            case arith.MinSI(operands=operands):
                return min(distance, *[self._distance(lower, operand) for operand in operands])
        return distance

    def range_of(self, value: Value) -> Range:
        if value not in self.ranges:
            self.ranges[value] = self._find_range(value)
        return self.ranges[value]

    def _find_range(self, value: Value) -> Range:
        if (number := integer_of(value)) is not None:
            return number, number
        match owner := value.owner:
            case Block(parent_op=scf.For() as loop) if value is loop.induction_variable:
                return self.range_of(loop.lower)[0], self.range_of(loop.upper)[1] - 1
            case gpu.ThreadId() | gpu.BlockId() | gpu.GlobalId() | gpu.BlockDim() | gpu.GridDim():
                return self._range_in_grid(owner)
            case arith.IndexCast() | arith.ExtSI():
                return self.range_of(owner.source)
            case arith.Select():
                ends = [end for choice in owner.operands[1:] for end in self.range_of(choice)]
                return min(ends), max(ends)
            case Op(operands=(lhs, rhs)):
                return _combined(type(owner), self.range_of(lhs), self.range_of(rhs))
        return _ANY

    def _range_in_grid(self, op: gpu.GridQuery) -> Range:
        axis = gpu.DIMENSIONS.index(op.dimension)
        count, size = self.grid[axis], self.block[axis]
        if isinstance(op, gpu.BlockDim | gpu.GridDim):
            return (size, size) if isinstance(op, gpu.BlockDim) else (count, count)
        return 0, {gpu.ThreadId: size, gpu.BlockId: count, gpu.GlobalId: count * size}[type(op)] - 1


def _combined(kind: type[Op], lhs: Range, rhs: Range) -> Range:
    if kind is arith.SubI:
        return lhs[0] - rhs[1], lhs[1] - rhs[0]
    if kind is arith.AddI:
        return lhs[0] + rhs[0], lhs[1] + rhs[1]
    if kind in _MONOTONIC:
        corners = [_MONOTONIC[kind](first, second) for first in lhs for second in rhs]
        return min(corners), max(corners)
    if kind in _DIVISIONS and lhs[0] >= 0 and rhs[0] > 0 and lhs[1] < inf:
        return lhs[0] // rhs[1], -(-lhs[1] // rhs[0])
    if kind in (arith.RemSI, arith.RemUI) and rhs[0] > 0:
        return (0 if kind is arith.RemUI or lhs[0] >= 0 else 1 - rhs[1]), rhs[1] - 1
    return _ANY
