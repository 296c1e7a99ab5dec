"""What integer arithmetic says about its results."""

from pyopt.analysis.bounds import Bounds, between, value_bounds, width_of
from pyopt.analysis.formulas import Formula, Range, maximum, minimum, one_of
from pyopt.dialects import arith
from pyopt.ir.graph import Value


def _signed(op: arith.IntegerBinary, bounds: Bounds) -> tuple[Formula, Formula]:
    return bounds[op.lhs], bounds[op.rhs]


def _unsigned(op: arith.IntegerBinary, bounds: Bounds) -> tuple[Formula, Formula]:
    width = width_of(op.result.type)
    return bounds[op.lhs].unsigned(width), bounds[op.rhs].unsigned(width)


def _flagged(op: arith.Wrapping, exact: Formula) -> Formula:
    """With `nsw`, a result that would wrap is poison, of which anything is true."""
    return exact.within(Range.signed(width_of(op.result.type))) if "nsw" in op.overflow else exact


def _shifted_by(op: arith.IntegerBinary, bounds: Bounds) -> int | None:
    """The power of two that a shift multiplies or divides by."""
    amount = bounds[op.rhs].number
    return 1 << amount if amount is not None and 0 <= amount < width_of(op.result.type) else None


@value_bounds
def ring(op: arith.AddI | arith.SubI | arith.MulI, value: Value, bounds: Bounds) -> Formula:
    lhs, rhs = _signed(op, bounds)
    return _flagged(
        op, lhs * rhs if isinstance(op, arith.MulI) else lhs + (rhs if isinstance(op, arith.AddI) else -rhs)
    )


@value_bounds
def signed_quotient(op: arith.DivSI | arith.FloorDivSI | arith.CeilDivSI, value: Value, bounds: Bounds) -> Formula:
    lhs, rhs = _signed(op, bounds)
    if isinstance(op, arith.CeilDivSI):
        return lhs.ceildiv(rhs)
    if isinstance(op, arith.FloorDivSI) or (lhs.range.least >= 0 and rhs.range.least >= 0):
        return lhs // rhs
    return one_of(lhs // rhs, lhs.ceildiv(rhs), key=value)


@value_bounds
def unsigned_quotient(op: arith.DivUI | arith.CeilDivUI, value: Value, bounds: Bounds) -> Formula:
    lhs, rhs = _unsigned(op, bounds)
    return lhs // rhs if isinstance(op, arith.DivUI) else lhs.ceildiv(rhs)


@value_bounds
def remainder(op: arith.RemSI | arith.RemUI, value: Value, bounds: Bounds) -> Formula:
    lhs, rhs = _unsigned(op, bounds) if isinstance(op, arith.RemUI) else _signed(op, bounds)
    if lhs.range.least >= 0 and rhs.range.least >= 0:
        return lhs % rhs
    most = max(map(abs, rhs.range)) - 1
    return between(value, max(-most, min(lhs.range.least, 0)), min(most, max(lhs.range.most, 0)))


@value_bounds
def extreme(op: arith.MinSI | arith.MaxSI | arith.MinUI | arith.MaxUI, value: Value, bounds: Bounds) -> Formula:
    operands = _signed(op, bounds) if isinstance(op, arith.MinSI | arith.MaxSI) else _unsigned(op, bounds)
    return minimum(*operands) if isinstance(op, arith.MinSI | arith.MinUI) else maximum(*operands)


@value_bounds
def left_shift(op: arith.ShLI, value: Value, bounds: Bounds) -> Formula | None:
    factor = _shifted_by(op, bounds)
    return _flagged(op, bounds[op.lhs] * factor) if factor else None


@value_bounds
def right_shift(op: arith.ShRSI | arith.ShRUI, value: Value, bounds: Bounds) -> Formula | None:
    lhs, _ = _signed(op, bounds) if isinstance(op, arith.ShRSI) else _unsigned(op, bounds)
    if divisor := _shifted_by(op, bounds):
        return lhs // divisor
    return between(value, 0, bounds[op.lhs]) if bounds[op.lhs].range.least >= 0 else None


@value_bounds
def masked(op: arith.AndI, value: Value, bounds: Bounds) -> Formula | None:
    masks = [operand for operand in _signed(op, bounds) if operand.range.least >= 0]
    return between(value, 0, minimum(*masks)) if masks else None


@value_bounds
def merged_bits(op: arith.OrI | arith.XOrI, value: Value, bounds: Bounds) -> Formula:
    ends = [end for operand in _signed(op, bounds) for end in operand.range]
    limit = 1 << max(max(end, ~end) for end in ends).bit_length()
    return between(value, 0 if min(ends) >= 0 else -limit, limit - 1)


@value_bounds
def selected(op: arith.Select, value: Value, bounds: Bounds) -> Formula:
    return one_of(bounds[op.if_true], bounds[op.if_false], key=value)


@value_bounds
def signed_cast(op: arith.ExtSI | arith.TruncI | arith.IndexCast, value: Value, bounds: Bounds) -> Formula:
    return bounds[op.source]


@value_bounds
def unsigned_cast(op: arith.ExtUI | arith.IndexCastUI, value: Value, bounds: Bounds) -> Formula:
    return bounds[op.source].unsigned(width_of(op.source.type))
