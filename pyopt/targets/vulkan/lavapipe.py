"""Guards against a fault of Mesa's CPU driver: it leaves loops early, in silence, once they have run long enough.

Each invocation has one budget for all its loops, and the pass that finds a loop finished counts too. The loops are
bounded in the kernel's source, with the sizes and scalars of the launch.
"""

from collections.abc import Callable
from math import inf

import numpy as np

from pyopt.dialects import arith, func, gpu, scf
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.support.diagnostics import Diagnostic, report
from pyopt.targets.host import Launch

BUDGET = 65_535

Range = tuple[float, float]  # the least and the greatest value
_ANY = (-inf, inf)
_MONOTONIC: dict[type[Op], Callable[[float, float], float]] = {
    arith.MinSI: min,
    arith.MaxSI: max,
    arith.MulI: lambda lhs, rhs: lhs and rhs and lhs * rhs,  # zero times infinity is zero here
}
_DIVISIONS = (arith.DivSI, arith.DivUI, arith.FloorDivSI, arith.CeilDivSI, arith.CeilDivUI)


def check_loop_limit(launch: Launch) -> None:
    """Refuses a launch that may exceed the budget, and warns about loops whose length depends on data."""
    counter = _Counter(launch)
    if (passes := counter.passes_in(launch.kernel)) > BUDGET:
        message = f"may run {passes} loop iterations in one invocation, but lavapipe stops loops after {BUDGET}"
        raise launch.op.error(message)
    for loop in counter.unbounded:
        message = f"can't bound this loop; lavapipe gives a wrong result if an invocation iterates over {BUDGET} times"
        report(Diagnostic("warning", loop.location, message))


class _Counter:
    def __init__(self, launch: Launch) -> None:
        self.launch, self.symbols = launch, Symbols()
        self.unbounded: dict[Op, None] = {}
        self.ranges: dict[Value, Range] = {
            parameter: (int(argument), int(argument))
            for parameter, argument in zip(launch.kernel.regions[0].arguments, launch.arguments, strict=False)
            if isinstance(argument, np.integer)
        }

    def passes_in(self, op: Op) -> int:
        """Both branches of a condition count, since neighbouring invocations run in step."""
        if isinstance(op, func.Call) and (callee := self.symbols.lookup(op, op.callee)):
            return self.passes_in(callee)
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
            case arith.AddI(operands=operands) if lower in operands:
                return self.range_of(operands[operands[0] is lower])[1]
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
        count, size = self.launch.grid[axis], self.launch.block[axis]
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
