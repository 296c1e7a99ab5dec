"""What index arithmetic says about its results."""

from pyopt.analysis.bounds import Bounds, between, value_bounds, width_of
from pyopt.analysis.formulas import Formula, maximum, minimum, one_of
from pyopt.dialects import index
from pyopt.ir.graph import Value

_Unsigned = index.DivU | index.CeilDivU | index.RemU | index.MinU | index.MaxU | index.ShrU


def _operands(op: index.Binary, bounds: Bounds) -> tuple[Formula, Formula]:
    lhs, rhs, width = bounds[op.lhs], bounds[op.rhs], width_of(op.result.type)
    return (lhs.unsigned(width), rhs.unsigned(width)) if isinstance(op, _Unsigned) else (lhs, rhs)


@value_bounds
def ring(op: index.Add | index.Sub | index.Mul, value: Value, bounds: Bounds) -> Formula:
    lhs, rhs = _operands(op, bounds)
    return lhs * rhs if isinstance(op, index.Mul) else lhs + (rhs if isinstance(op, index.Add) else -rhs)


@value_bounds
def quotient(
    op: index.DivS | index.DivU | index.FloorDivS | index.CeilDivS | index.CeilDivU, value: Value, bounds: Bounds
) -> Formula:
    lhs, rhs = _operands(op, bounds)
    if isinstance(op, index.CeilDivS | index.CeilDivU):
        return lhs.ceildiv(rhs)
    if isinstance(op, index.FloorDivS) or min(lhs.range.least, rhs.range.least) >= 0:
        return lhs // rhs
    return one_of(lhs // rhs, lhs.ceildiv(rhs), key=value)


@value_bounds
def remainder(op: index.RemS | index.RemU, value: Value, bounds: Bounds) -> Formula:
    lhs, rhs = _operands(op, bounds)
    most = max(*map(abs, rhs.range), 1) - 1
    return lhs % rhs if min(lhs.range.least, rhs.range.least) >= 0 else between(value, -most, most)


@value_bounds
def extreme(op: index.MinS | index.MinU | index.MaxS | index.MaxU, value: Value, bounds: Bounds) -> Formula:
    return (minimum if isinstance(op, index.MinS | index.MinU) else maximum)(*_operands(op, bounds))


@value_bounds
def shift(op: index.Shl | index.ShrS | index.ShrU, value: Value, bounds: Bounds) -> Formula | None:
    lhs, amount = _operands(op, bounds)[0], bounds[op.rhs].number
    if amount is None or not 0 <= amount < width_of(op.result.type):
        return None
    return lhs * (1 << amount) if isinstance(op, index.Shl) else lhs // (1 << amount)


@value_bounds
def masked(op: index.And, value: Value, bounds: Bounds) -> Formula | None:
    masks = [operand for operand in _operands(op, bounds) if operand.range.least >= 0]
    return between(value, 0, minimum(*masks)) if masks else None


@value_bounds
def merged_bits(op: index.Or | index.XOr, value: Value, bounds: Bounds) -> Formula | None:
    ends = [end for operand in _operands(op, bounds) for end in operand.range]
    return between(value, 0, (1 << max(ends).bit_length()) - 1) if min(ends) >= 0 else None


@value_bounds
def cast(op: index.Cast, value: Value, bounds: Bounds) -> Formula:
    source = bounds[op.source]
    return source.unsigned(width_of(op.source.type)) if isinstance(op, index.CastU) else source
