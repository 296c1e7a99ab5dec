"""Encodes what fast-math flags leave open. The changed version may use all its freedom; the original must keep up.

In the changed version, such an op gives an unknown function of its exact result. So a flag can't be added unnoticed.
The original needs just one way to match that, and any way that its flags allow will do for a proof: its op deviates as
a like op of the changed version does, and is otherwise exact, but for the sign of a zero.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import z3

from pyopt.checking.leeway import NEVER_ROUND
from pyopt.dialects import arith, math
from pyopt.dialects.arith.arithmetic.numbers import format_of
from pyopt.interpreter.symbolic.floats import is_nan, is_zero, sign, sort_of, with_sign
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import FALSE, Bits, Condition, any_of, choose, uninterpreted
from pyopt.ir.interfaces.flags import fast_math_of
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType

ZeroSign = Callable[[Sequence[Bits], Bits], Bits]  # of the operands and the exact result

# The ways in which the original picks the sign of a zero. They suit `x + 0`, `x * 0`, `0 - x` and `-(a - b)`.
ZERO_SIGNS: Sequence[ZeroSign] = (
    lambda operands, exact: sign(exact),
    lambda operands, exact: sign(operands[0]),
    lambda operands, exact: sign(operands[-1]),
    lambda operands, exact: ~sign(operands[-1]),
    lambda operands, exact: ~sign(exact),
)

_ROUNDING = frozenset(["reassoc", "arcp", "contract", "afn"])
_EITHER_ZERO = "either zero"  # a flag that `maxnumf` and `minnumf` always have
_BLIND_TO_ZEROS = (arith.AddF, arith.SubF, arith.MulF, arith.FloatResize, math.Fma, *NEVER_ROUND)


def _flags(op: Op) -> frozenset[str]:
    if not isinstance(op.results[0].type.scalar, FloatType):
        return frozenset()
    flags = fast_math_of(op) & ({"nsz"} if isinstance(op, NEVER_ROUND) else {"nsz", *_ROUNDING})
    if flags and len(op.results) > 1:
        raise NoEncoding("has no encoding with fast-math flags")
    return flags | {_EITHER_ZERO} if isinstance(op, arith.MaxNumF | arith.MinNumF) else flags


def _has_open_sign(op: Op, flags: frozenset[str], operands: Sequence[Bits], exact: Bits) -> Condition:
    sort_of(op.result.type)
    if "nsz" in flags:
        return is_zero(exact)
    return z3.And(*map(is_zero, operands), operands[0] != operands[1]) if _EITHER_ZERO in flags else FALSE


def _value(op: Op, exact: Bits) -> Bits:
    """The same bits for all NaNs."""
    return z3.simplify(z3.If(is_nan(exact, op.result.type), format_of(op.result.type).nan, exact))


def _deviation(op: Op, flags: frozenset[str], operands: Sequence[Bits], exact: Bits) -> Bits:
    name = f"{op.name} {op.result.type.scalar} {' '.join(sorted(flags))}"
    if flags & _ROUNDING:
        return uninterpreted(name, exact.size(), _value(op, exact))
    result = choose(_has_open_sign(op, flags, operands, exact), with_sign(uninterpreted(name, 1, exact), exact), exact)
    if "nsz" in flags and (isinstance(op, math.CopySign) or not isinstance(op, _BLIND_TO_ZEROS)):  # such as 1 / -0
        floats = [it for it, type in zip(operands, op.operand_types, strict=True) if isinstance(type.scalar, FloatType)]
        return choose(any_of(*map(is_zero, floats)), uninterpreted(name, exact.size(), exact), result)
    return result


class Freedom:
    """The changed version is encoded first, so that the original can follow it."""

    def __init__(self) -> None:
        self.has_open_signs = False  # whether the original has used its way to pick the sign of a zero
        self._taken: dict[tuple[str, object], list[tuple[frozenset[str], Bits]]] = defaultdict(list)

    def of_changed(self, op: Op, operands: Sequence[Bits], exact: Bits) -> Bits:
        if not (flags := _flags(op)):
            return exact
        self._taken[op.name, op.result.type.scalar].append((flags, _value(op, exact)))
        return _deviation(op, flags, operands, exact)

    def of_original(self, zero_sign: ZeroSign, op: Op, operands: Sequence[Bits], exact: Bits) -> Bits:
        if not (flags := _flags(op)):
            return exact
        like, simple = [it for it in self._taken[op.name, op.result.type.scalar] if it[0] <= flags], _value(op, exact)
        if same := next((fewer for fewer, other in like if other.eq(simple)), None):
            return _deviation(op, same, operands, exact)
        is_open = _has_open_sign(op, flags, operands, exact)
        self.has_open_signs |= is_open is not FALSE
        result = choose(is_open, with_sign(zero_sign(operands, exact), exact), exact)
        for fewer in dict.fromkeys(fewer for fewer, _ in like):
            is_alike = any_of(*(simple == other for its_flags, other in like if its_flags == fewer))
            result = choose(is_alike, _deviation(op, fewer, operands, exact), result)
        return result
