"""What affine maps say about the results of ops, and about the induction variables of loops."""

from pyopt.analysis.bounds import Bounds, between, value_bounds
from pyopt.analysis.formulas import Formula, counter, maximum, minimum
from pyopt.dialects.affine.arithmetic import MapOp, Max
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.control import For
from pyopt.dialects.affine.linearization import DelinearizeIndex
from pyopt.dialects.affine.parallel import Parallel
from pyopt.ir.graph import Value


@value_bounds
def mapped(op: MapOp, value: Value, bounds: Bounds) -> Formula:
    results = bounds.results(op.map, op.operands)
    return maximum(*results) if isinstance(op, Max) else minimum(*results)


@value_bounds
def induction_variable(op: For | Parallel, value: Value, bounds: Bounds) -> Formula | None:
    if isinstance(op, For):
        return _counter(value, op.lower, op.upper, op.step, bounds) if value is op.induction_variable else None
    if value.owner is op:
        return None
    axis = value.index
    return _counter(value, op.lower_by_axis[axis], op.upper_by_axis[axis], op.steps[axis], bounds)


def _counter(value: Value, lower: BoundMap, upper: BoundMap, step: int, bounds: Bounds) -> Formula:
    return counter(maximum(*bounds.results(*lower)), minimum(*bounds.results(*upper)), Formula(step), key=value)


@value_bounds
def digit(op: DelinearizeIndex, value: Value, bounds: Bounds) -> Formula | None:
    """The first digit takes all that is left, whatever its base."""
    if value.index == 0:
        return between(value, 0, bounds[op.linear]) if bounds[op.linear].range.least >= 0 else None
    return between(value, 0, bounds[op.basis[value.index - len(op.digits)]] - 1)
