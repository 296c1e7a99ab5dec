"""Finds out how far a result may move where the program, or the pass, allows floats to round differently.

No fixed bound would do: a sum that cancels may lose all its digits when it is regrouped, while a lone product may not
change at all. So the original runs again, and each op that has some freedom uses it at random. What those runs make of
a result shows its leeway. A result that no such op feeds has none.
"""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.dialects import arith
from pyopt.dialects import math as math_ops
from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.values import Array, Datum, map_scalars
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type, f16, f32, f64

RUNS = 24  # after which a value that is still outside the leeway counts as different
_APPROXIMATE_EPSILONS = 16
_TERMS = 64  # that a regrouped sum may add up before it cancels

_SUMS = (arith.AddF, arith.SubF)
_PRODUCTS = (arith.MulF, math_ops.Fma)
_NEVER_ROUND = (arith.NegF, arith.Select, arith.ExtF, arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF,
                math_ops.AbsF, math_ops.CopySign)  # fmt: skip


class Tolerance(NamedTuple):
    """What a change may do to floats, besides what the fast-math flags of the original allow."""

    relative: float = 0.0  # how far apart results may be, as a share of the larger magnitude
    reorders: bool = False  # sums and products may be regrouped and fused
    widened: Sequence[Type] = ()  # are computed in a wider type
    is_lowered: bool = False  # functions such as `exp` have become a target's, which have other last digits


EXACT, REORDERED = Tolerance(), Tolerance(reorders=True)


class _Freedom(NamedTuple):
    """By how many epsilons of their type the numbers around an op may be off."""

    operands: int = 0
    result: int = 0
    zero_sign: bool = False


def has_leeway(ops: Iterable[Op], tolerance: Tolerance) -> bool:
    return tolerance.reorders or bool(tolerance.widened) or any(_flags(op, tolerance) - {"nnan", "ninf"} for op in ops)


def _flags(op: Op, tolerance: Tolerance = EXACT) -> set[str]:
    if tolerance.is_lowered and isinstance(op, math_ops.LibraryFunction):
        return {*op.fastmath, "afn"}
    return set(getattr(op, "fastmath", None) or ())


def _freedom(op: Op, tolerance: Tolerance) -> _Freedom:
    flags = _flags(op, tolerance)
    if tolerance.reorders and isinstance(op, _SUMS + _PRODUCTS):
        flags |= {"reassoc", "nsz"}
    freedom = _Freedom(zero_sign="nsz" in flags)
    if isinstance(op, _NEVER_ROUND):
        return freedom
    if "afn" in flags and not isinstance(op, _SUMS + _PRODUCTS):
        return freedom._replace(operands=1, result=_APPROXIMATE_EPSILONS)
    if "reassoc" in flags or ("arcp" in flags and isinstance(op, arith.DivF)):
        return freedom._replace(operands=1, result=1)
    may_fuse = "contract" in flags and any("contract" in _flags(user) for user in op.results[0].users)
    if (may_fuse and not isinstance(op, _SUMS)) or op.results[0].type.scalar in tolerance.widened:
        return freedom._replace(result=1)
    return freedom


class Deviations:
    """Computes the floats of one run, each as far off as its op allows.

    In the last two runs all results lean the same way, as the errors of a long sum may.
    """

    def __init__(self, tolerance: Tolerance, run: int) -> None:
        self._tolerance, self._random = tolerance, random.Random(run)
        self._lean = {RUNS - 2: 1, RUNS - 1: -1}.get(run, 0)
        self._freedoms: dict[Op, _Freedom] = {}

    def __call__(self, op: Op, compute: Callable[..., Datum], operands: Sequence[Datum]) -> Datum:
        if op not in self._freedoms:
            self._freedoms[op] = _freedom(op, self._tolerance)
        freedom = self._freedoms[op]
        if not any(freedom):
            return compute(*operands)
        pairs = zip(operands, op.operand_types, strict=True)
        moved = [self._moved(op, value, type.scalar, freedom, freedom.operands, 0) for value, type in pairs]
        return self._moved(op, compute(*moved), op.results[0].type.scalar, freedom, freedom.result, self._lean)

    def _moved(self, op: Op, value: Datum, type: Type, freedom: _Freedom, epsilons: int, lean: int) -> Datum:
        """A number so extreme that another order of the ops could overflow or underflow becomes poison."""
        if not isinstance(type, FloatType) or not (epsilons or freedom.zero_sign):
            return value
        least, most = _safe_range(op, type) if epsilons else (0, math.inf)
        step, round_to_type = epsilons / (1 << type.format.fraction_bits), rounder(type)

        def move(number: Datum) -> Datum:
            if isinstance(number, Poison):
                return number
            sign = lean or self._random.choice([1, -1])
            if number == 0:
                return sign * 0.0 if freedom.zero_sign else number
            if abs(number) < least or abs(number) > most:
                return Poison(op, "its rounding is open, and the number is extreme")
            return round_to_type(number * (1 + sign * step))

        if not isinstance(value, np.ndarray):
            return move(value)
        if value.dtype == object or type not in (f16, f32, f64) or _leaves(value, least, most):
            return map_scalars(move, [value], [type])[0]
        signs = lean or np.where(np.frombuffer(self._random.randbytes(value.size), "u1") & 1, 1, -1).reshape(
            value.shape
        )
        zeros = signs * 0.0 if freedom.zero_sign else value
        return np.where(value == 0, zeros, value * (1 + np.float64(step) * signs)).astype(value.dtype)


def _safe_range(op: Op, type: FloatType) -> tuple[float, float]:
    """Sums don't underflow."""
    bias = type.format.bias
    return (0, 2.0**bias / _TERMS) if isinstance(op, _SUMS) else (2.0 ** (-bias / 2), 2.0 ** (bias / 2))


def _leaves(array: Array, least: float, most: float) -> bool:
    magnitudes = np.abs(array)
    return bool(((magnitudes > most) | ((magnitudes < least) & (magnitudes > 0))).any())
