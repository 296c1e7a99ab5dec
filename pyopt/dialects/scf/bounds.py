"""What loops say about their induction variables, and conditionals about their results."""

from pyopt.analysis.bounds import Bounds, dimension_bounds, value_bounds
from pyopt.analysis.formulas import Formula, counter, one_of
from pyopt.dialects import scf
from pyopt.dialects.scf.carried import keeps_shape
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value


@value_bounds
def induction_variable(op: scf.For, value: Value, bounds: Bounds) -> Formula | None:
    if value is not op.induction_variable:
        return None
    limits = bounds[op.lower], bounds[op.upper], bounds[op.step]
    return None if op.unsigned and any(limit.range.least < 0 for limit in limits) else counter(*limits, key=value)


@value_bounds
def parallel_variable(op: scf.Parallel | scf.Forall, value: Value, bounds: Bounds) -> Formula | None:
    if value not in op.induction_variables:
        return None
    axis = value.index
    return counter(bounds[op.lower[axis]], bounds[op.upper[axis]], bounds[op.step[axis]], key=value)


@value_bounds
def chosen(op: scf.If, value: Value, bounds: Bounds) -> Formula:
    return one_of(*[bounds[region.entry.terminator.operands[value.index]] for region in op.regions], key=value)


@dimension_bounds
def carried(op: scf.For, dimension: Dimension, bounds: Bounds) -> Dimension | None:
    position = dimension.shaped.index - (dimension.shaped.owner is not op)  # the induction variable comes first
    return Dimension(op.inits[position], dimension.axis) if keeps_shape(op, position) else None
