"""Spells out affine expressions, and conversions between indices and digits, in the arith dialect."""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineExpr, AffineVariable
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError

_NSW = frozenset({"nsw"})


def expand(builder: Builder, bound: BoundMap) -> list[Value]:
    """The value of each result."""
    return [expand_expr(builder, result, bound) for result in bound.map.results]


def expand_extremum(builder: Builder, bound: BoundMap, is_max: bool) -> Value:
    best, *others = expand(builder, bound)
    for other in others:
        best = builder.value((arith.MaxSI if is_max else arith.MinSI)(best, other))
    return best


def expand_expr(builder: Builder, expr: AffineExpr, bound: BoundMap) -> Value:
    if isinstance(expr, AffineVariable):
        return bound.operand(expr)
    if isinstance(expr, AffineConstant):
        return builder.constant(expr.value)
    assert isinstance(expr, AffineBinary)
    left, right = expand_expr(builder, expr.left, bound), expand_expr(builder, expr.right, bound)
    if expr.operator == "+":
        return builder.value(arith.AddI(left, right))
    if expr.operator == "*":
        return builder.value(arith.MulI(left, right, overflow=_NSW))
    if (divisor := expr.right.constant) is not None and divisor <= 0:
        raise CompileError(builder.location, f"can't lower '{expr}': its divisor isn't positive")
    divide = {"mod": _modulo, "floordiv": _floor_quotient, "ceildiv": _ceiling_quotient}[expr.operator]
    return divide(builder, left, right)


def _modulo(builder: Builder, dividend: Value, divisor: Value) -> Value:
    remainder = builder.value(arith.RemSI(dividend, divisor))
    return _make_non_negative(builder, remainder, divisor, builder.constant(0))


def _make_non_negative(
    builder: Builder, remainder: Value, divisor: Value, zero: Value, flags: frozenset[str] | None = None
) -> Value:
    is_negative = builder.value(arith.CmpI(remainder, zero, predicate="slt"))
    raised = builder.value(arith.AddI(remainder, divisor, overflow=flags))
    return builder.value(arith.Select(is_negative, raised, remainder))


def _floor_quotient(builder: Builder, dividend: Value, divisor: Value) -> Value:
    """For a negative `a`, it is `-1 - (-1 - a) / b`."""
    zero, minus_one = builder.constant(0), builder.constant(-1)
    is_negative = builder.value(arith.CmpI(dividend, zero, predicate="slt"))
    mirrored = builder.value(arith.SubI(minus_one, dividend))
    magnitude = builder.value(arith.Select(is_negative, mirrored, dividend))
    quotient = builder.value(arith.DivSI(magnitude, divisor))
    return builder.value(arith.Select(is_negative, builder.value(arith.SubI(minus_one, quotient)), quotient))


def _ceiling_quotient(builder: Builder, dividend: Value, divisor: Value) -> Value:
    """For a positive `a`, it is `(a - 1) / b + 1`, and otherwise `-(-a / b)`.

    The negation of the least index fits only without a sign, so the division has none where `a` may be that.
    """
    divide = arith.DivUI if Bounds()[dividend].range.least == -(1 << 63) else arith.DivSI
    zero, one = builder.constant(0), builder.constant(1)
    is_not_positive = builder.value(arith.CmpI(dividend, zero, predicate="sle"))
    negated, decremented = builder.value(arith.SubI(zero, dividend)), builder.value(arith.SubI(dividend, one))
    magnitude = builder.value(arith.Select(is_not_positive, negated, decremented))
    quotient = builder.value(divide(magnitude, divisor))
    negated, incremented = builder.value(arith.SubI(zero, quotient)), builder.value(arith.AddI(quotient, one))
    return builder.value(arith.Select(is_not_positive, negated, incremented))


def expand_delinearize(builder: Builder, op: affine.DelinearizeIndex) -> list[Value]:
    strides = _strides(builder, op.inner_basis, non_negative=True)
    if not strides:
        return [op.linear]
    zero = builder.constant(0)
    digits = [builder.value(arith.FloorDivSI(op.linear, strides[0]))]
    for stride, following in zip(strides, [*strides[1:], None], strict=True):
        rest = _make_non_negative(builder, builder.value(arith.RemSI(op.linear, stride)), stride, zero, _NSW)
        digits.append(builder.value(arith.DivSI(rest, following)) if following else rest)
    return digits


def expand_linearize(builder: Builder, op: affine.LinearizeIndex) -> Value:
    """Adds first what is the same in most of the enclosing loops, so that those sums can be hoisted."""
    strides = _strides(builder, op.inner_basis, non_negative=op.disjoint)
    scaled = [builder.value(arith.MulI(*pair, overflow=_NSW)) for pair in zip(op.digits, strides, strict=False)]
    terms = zip(op.digits, [*scaled, op.digits[-1]], strict=True)
    total, *others = [term for _, term in sorted(terms, key=lambda pair: -_loops_inside(pair[0], op))]
    for term in others:
        total = builder.value(arith.AddI(total, term, overflow=_NSW))
    return total


def _strides(builder: Builder, basis: Sequence[StaticOrDynamic], non_negative: bool) -> list[Value]:
    """The product of each tail of `basis`, longest first."""
    flags = _NSW | {"nuw"} if non_negative else _NSW
    strides: list[Value] = []
    static, dynamic = 1, None
    for bound in reversed(basis):
        if isinstance(bound, int):
            static *= bound
        else:
            dynamic = builder.value(arith.MulI(dynamic, bound, overflow=flags)) if dynamic else bound
        stride = dynamic if dynamic and static == 1 else builder.constant(static)
        if dynamic and static != 1:
            stride = builder.value(arith.MulI(dynamic, stride, overflow=flags))
        strides.append(stride)
    return strides[::-1]


def _loops_inside(value: Value, user: Op) -> int:
    """How many loops lie between the definition of `value` and `user`."""
    loops = [op for op in user.ancestors() if isinstance(op, LoopLike)]
    return sum(not any(region.defines(value) for region in loop.regions) for loop in loops)
