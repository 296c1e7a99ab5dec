"""Integer arithmetic: compute without bounds, then wrap."""

import operator
from collections.abc import Callable

from pyopt.dialects import arith
from pyopt.dialects.arith.arithmetic.numbers import View, signed_view, stored_view, unsigned_view
from pyopt.dialects.arith.arithmetic.rules import PoisonResult, ScalarFunction, UndefinedBehaviour, guard, rule
from pyopt.ir.operation import Op
from pyopt.ir.types import Type

Binary = Callable[[int, int], int]
_Table = dict[type[Op], tuple[Binary, Callable[[Type], View]]]  # each with how it reads its operands


def _divide_toward_zero(lhs: int, rhs: int) -> int:
    return lhs // rhs if (lhs < 0) == (rhs < 0) else -(-lhs // rhs)


def _divide_up(lhs: int, rhs: int) -> int:
    return -(-lhs // rhs)


def _remainder(lhs: int, rhs: int) -> int:
    return lhs - _divide_toward_zero(lhs, rhs) * rhs


_SIGN_BLIND: dict[type[Op], Binary] = {
    arith.AddI: operator.add,
    arith.SubI: operator.sub,
    arith.MulI: operator.mul,
    arith.AndI: operator.and_,
    arith.OrI: operator.or_,
    arith.XOrI: operator.xor,
}
_EXTREMES: _Table = {
    arith.MaxSI: (max, signed_view),
    arith.MaxUI: (max, unsigned_view),
    arith.MinSI: (min, signed_view),
    arith.MinUI: (min, unsigned_view),
}
_DIVISIONS: _Table = {
    arith.DivSI: (_divide_toward_zero, signed_view),
    arith.DivUI: (operator.floordiv, unsigned_view),
    arith.CeilDivSI: (_divide_up, signed_view),
    arith.CeilDivUI: (_divide_up, unsigned_view),
    arith.FloorDivSI: (operator.floordiv, signed_view),
    arith.RemSI: (_remainder, signed_view),
    arith.RemUI: (operator.mod, unsigned_view),
}
_SHIFTS: _Table = {
    arith.ShLI: (operator.lshift, unsigned_view),
    arith.ShRSI: (operator.rshift, signed_view),
    arith.ShRUI: (operator.rshift, unsigned_view),
}


@rule(*_SIGN_BLIND)
def _sign_blind(op: arith.IntegerBinary) -> ScalarFunction:
    compute, store = _SIGN_BLIND[type(op)], stored_view(op.result.type)
    return lambda lhs, rhs: store(compute(lhs, rhs))


@rule(*_EXTREMES)
def _extreme(op: arith.IntegerBinary) -> ScalarFunction:
    pick, view_of = _EXTREMES[type(op)]
    view, store = view_of(op.result.type), stored_view(op.result.type)
    return lambda lhs, rhs: store(pick(view(lhs), view(rhs)))


@rule(*_DIVISIONS)
def _division(op: arith.IntegerBinary) -> ScalarFunction:
    compute, view_of = _DIVISIONS[type(op)]
    view, store = view_of(op.result.type), stored_view(op.result.type)

    def divide(lhs: int, rhs: int) -> int:
        if rhs == 0:
            raise UndefinedBehaviour("division by zero")
        if view(rhs) == -1 and view(-lhs) != -view(lhs):  # a remainder too, since processors divide to find it
            raise UndefinedBehaviour("signed division overflows")
        return store(compute(view(lhs), view(rhs)))

    return divide


@rule(*_SHIFTS)
def _shift(op: arith.IntegerBinary) -> ScalarFunction:
    compute, view_of = _SHIFTS[type(op)]
    view, store, width = view_of(op.result.type), stored_view(op.result.type), arith.element_width(op.result.type)

    def shift(value: int, amount: int) -> int:
        if not 0 <= amount < width:
            raise PoisonResult(f"a shift of {width} bits by {amount}")
        return store(compute(view(value), amount))

    return shift


@rule(arith.CmpI)
def _comparison(op: arith.CmpI) -> ScalarFunction:
    holds = getattr(operator, op.predicate[-2:])
    view = (unsigned_view if op.predicate.startswith("u") else signed_view)(op.lhs.type)
    return lambda lhs, rhs: int(holds(view(lhs), view(rhs)))


@rule(arith.AddUIExtended)
def _sum_and_carry(op: arith.AddUIExtended) -> ScalarFunction:
    view, store, width = unsigned_view(op.lhs.type), stored_view(op.lhs.type), arith.element_width(op.lhs.type)
    return lambda lhs, rhs: (store(lhs + rhs), (view(lhs) + view(rhs)) >> width)


@rule(arith.MulSIExtended, arith.MulUIExtended)
def _whole_product(op: arith.ExtendedProduct) -> ScalarFunction:
    view = (signed_view if isinstance(op, arith.MulSIExtended) else unsigned_view)(op.lhs.type)
    store, width = stored_view(op.lhs.type), arith.element_width(op.lhs.type)
    return lambda lhs, rhs: (store(lhs * rhs), store(view(lhs) * view(rhs) >> width))


@guard
def _no_wrapping(op: Op, function: ScalarFunction) -> ScalarFunction:
    if not isinstance(op, arith.Wrapping | arith.TruncI) or not op.overflow:
        return function
    unbounded: ScalarFunction = int if isinstance(op, arith.TruncI) else _SIGN_BLIND.get(type(op), operator.lshift)
    promises = [
        (flag, view_of(op.operands[0].type), view_of(op.result.type))
        for flag, view_of in (("nsw", signed_view), ("nuw", unsigned_view))
        if flag in op.overflow
    ]

    def checked(*operands: int) -> int:
        result: int = function(*operands)
        for flag, operand_view, result_view in promises:
            if unbounded(*map(operand_view, operands)) != result_view(result):
                raise PoisonResult(f"the result wraps around despite '{flag}'")
        return result

    return checked


@guard
def _exactness(op: Op, function: ScalarFunction) -> ScalarFunction:
    if not isinstance(op, arith.Discarding) or not op.exact:
        return function
    undo: Binary = operator.lshift if type(op) in _SHIFTS else operator.mul
    store = stored_view(op.result.type)

    def checked(lhs: int, rhs: int) -> int:
        result: int = function(lhs, rhs)
        if store(undo(result, rhs)) != lhs:
            raise PoisonResult("bits are lost despite 'exact'")
        return result

    return checked
