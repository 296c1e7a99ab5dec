"""Folds of the index dialect. Constants fold only if 32 bits give the same, as far as they go, as 64."""

from pyopt.dialects import index as ops
from pyopt.dialects.arith.arithmetic import PoisonResult, UndefinedBehaviour, scalar_function
from pyopt.dialects.index.arithmetic import function_in
from pyopt.ir.attributes import IntegerAttr, to_signed, to_unsigned
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1, i32, i64, index
from pyopt.rewrite.folding import Folded, add_folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter

_Associative = ops.Add | ops.Mul | ops.MaxS | ops.MaxU | ops.MinS | ops.MinU | ops.And | ops.Or | ops.XOr
_Extreme = ops.MaxS | ops.MaxU | ops.MinS | ops.MinU


def _evaluate(op: ops.Binary | ops.Cmp, lhs: int | None, rhs: int | None) -> int | None:
    if lhs is None or rhs is None:
        return None
    try:
        wide: int = function_in(op, i64)(lhs, rhs)
        narrow = _in_32_bits(op, to_signed(lhs, 32), to_signed(rhs, 32))
    except (PoisonResult, UndefinedBehaviour):
        return None
    return wide if to_signed(wide, 32) == to_signed(narrow, 32) else None


def _in_32_bits(op: ops.Binary | ops.Cmp, lhs: int, rhs: int) -> int:
    """The least number over -1 is undefined there, so whatever 64 bits give will do."""
    overflows = isinstance(op, ops.DivS | ops.CeilDivS | ops.FloorDivS) and rhs == -1
    return -lhs if overflows else int(function_in(op, i32)(lhs, rhs))


@fold
def of_constants(op: ops.Binary | ops.Cmp) -> Folded:
    number = _evaluate(op, integer_of(op.lhs), integer_of(op.rhs))
    return None if number is None else IntegerAttr(number, index if isinstance(op, ops.Binary) else i1)


@fold
def with_neutral_or_zero(op: ops.Add | ops.Sub | ops.Mul) -> Value | None:
    number = integer_of(op.rhs)
    if isinstance(op, ops.Mul):
        return op.lhs if number == 1 else op.rhs if number == 0 else None
    return op.lhs if number == 0 else None


@fold
def cast_of_constant(op: ops.Cast) -> Folded:
    number, cast = integer_of(op.source), scalar_function(op)
    return IntegerAttr(cast(number), index) if cast and number is not None and op.result.type is index else None


@fold
def comparison_with_itself(op: ops.Cmp) -> Folded:
    return IntegerAttr(function_in(op, i64)(0, 0), i1) if op.lhs is op.rhs else None


@fold
def comparison_of_extreme(op: ops.Cmp) -> Folded:
    """`max(x, 1) > 0` holds for any `x`."""
    extreme, other = op.lhs.owner, integer_of(op.rhs)
    if not isinstance(extreme, _Extreme) or other is None or (bound := integer_of(extreme.rhs)) is None:
        return None
    is_signed = isinstance(extreme, ops.MaxS | ops.MinS)
    if op.predicate[0] == ("u" if is_signed else "s"):
        return None
    read, answers = to_signed if is_signed else to_unsigned, set()
    for type in (i32, i64):
        width = type.width
        least = -(1 << width - 1) if is_signed else 0
        end = least + (1 << width) - 1 if isinstance(extreme, ops.MaxS | ops.MaxU) else least
        low, high = sorted([read(bound, width), end])
        nearest = min(max(read(other, width), low), high)  # the answer changes only there
        compare = function_in(op, type)
        answers |= {compare(to_signed(number, width), to_signed(other, width)) for number in (low, nearest, high)}
    return IntegerAttr(answers.pop(), i1) if len(answers) == 1 else None


@canonicalization
def merge_constants(op: _Associative, rewriter: Rewriter) -> Op | None:
    inner = op.lhs.owner
    if type(inner) is not type(op) or not isinstance(inner, ops.Binary):
        return None
    if _evaluate(op, integer_of(inner.rhs), integer_of(op.rhs)) is None:
        return None
    return type(op)(inner.lhs, add_folded(rewriter, type(op)(inner.rhs, op.rhs)))


@canonicalization
def difference_compared_with_zero(op: ops.Cmp) -> Op | None:
    """Only for equality: a difference that wraps has the wrong sign."""
    for difference, zero in ((op.lhs.owner, op.rhs), (op.rhs.owner, op.lhs)):
        if isinstance(difference, ops.Sub) and integer_of(zero) == 0 and op.predicate in ("eq", "ne"):
            return ops.Cmp(difference.lhs, difference.rhs, predicate=op.predicate)
    return None
