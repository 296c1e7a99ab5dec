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
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.values import Datum, native_dtype
from pyopt.ir.graph import Block
from pyopt.ir.interfaces.flags import fast_math_of
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type

RUNS = 24  # after which a value that is still outside the leeway counts as different
_APPROXIMATE_EPSILONS = 16
_STEPS_PER_MOVE, _ELEMENTS_PER_STEP = 10, 50
_TERMS = 64  # that a regrouped sum may add up before it cancels

_SUMS = (arith.AddF, arith.SubF)
_PRODUCTS = (arith.MulF, math_ops.Fma)
NEVER_ROUND = (arith.NegF, arith.Select, arith.ExtF, arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF,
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

    operands: Sequence[int]
    result: int = 0
    zero_sign: bool = False
    floor: float = 0  # a smaller result may be off by as much as one of this magnitude


class _Move(NamedTuple):
    """What happens to one value."""

    epsilons: int
    lean: int  # the direction, or 0 for any
    zero_sign: bool
    least: float  # the magnitudes that are not extreme
    most: float
    floor: float = 0


def has_leeway(ops: Iterable[Op], tolerance: Tolerance) -> bool:
    return tolerance.reorders or bool(tolerance.widened) or any(_flags(op, tolerance) - {"nnan", "ninf"} for op in ops)


def _flags(op: Op, tolerance: Tolerance = EXACT) -> set[str]:
    if tolerance.is_lowered and isinstance(op, math_ops.LibraryFunction):
        return {*op.fastmath, "afn"}
    if isinstance(op, arith.MaxNumF | arith.MinNumF):  # of two zeros, they may give either
        return {*op.fastmath, "nsz"}
    return set(fast_math_of(op))


def _freedom(op: Op, tolerance: Tolerance) -> _Freedom:
    flags, each = _flags(op, tolerance), [1] * len(op.operands)
    if tolerance.reorders and isinstance(op, _SUMS + _PRODUCTS):
        flags |= {"reassoc", "nsz"}
    if tolerance.reorders and isinstance(op, math_ops.FPowI):  # a product of many factors
        flags |= {"afn"}
    freedom = _Freedom([int(_may_fuse(operand.owner, op)) for operand in op.operands], zero_sign="nsz" in flags)
    if isinstance(op, NEVER_ROUND):
        return freedom
    if "afn" in flags and not isinstance(op, _SUMS + _PRODUCTS):
        goes_through_one = isinstance(op, math_ops.ExpM1 | math_ops.Log1p) and "afn" in op.fastmath  # as `exp(x) - 1`
        return freedom._replace(operands=each, result=_APPROXIMATE_EPSILONS, floor=float(goes_through_one))
    if "reassoc" in flags or ("arcp" in flags and isinstance(op, arith.DivF)):
        return freedom._replace(operands=each, result=1)
    if op.results[0].type.scalar in tolerance.widened or any(_may_fuse(op, user) for user in op.results[0].users):
        return freedom._replace(result=1)
    return freedom


def _may_fuse(op: Op | Block, user: Op) -> bool:
    """Whether the user may get the op's result before it is rounded."""
    return isinstance(op, Op) and not isinstance(op, _SUMS + NEVER_ROUND) and "contract" in _flags(op) & _flags(user)


class Deviations:
    """Computes the floats of one run, each as far off as its op allows.

    In the last two runs all results lean the same way, as the errors of a long sum may.
    """

    def __init__(self, tolerance: Tolerance, run: int) -> None:
        self._tolerance, self._random = tolerance, random.Random(run)
        self._lean = {RUNS - 2: 1, RUNS - 1: -1}.get(run, 0)
        self.steps = 0
        self._freedoms: dict[Op, _Freedom] = {}

    def __call__(self, op: Op, compute: Callable[..., Datum], operands: Sequence[Datum]) -> Datum:
        if op not in self._freedoms:
            self._freedoms[op] = _freedom(op, self._tolerance)
        freedom = self._freedoms[op]
        if not (any(freedom.operands) or freedom.result or freedom.zero_sign):
            return compute(*operands)
        type = op.results[0].type.scalar
        if not isinstance(type, FloatType):
            return compute(*operands)
        least, most = _safe_range(op, type) if freedom.result else (0, math.inf)
        moved = [
            self._moved(op, value, given.scalar, _Move(epsilons, 0, freedom.zero_sign, least, most))
            for value, given, epsilons in zip(operands, op.operand_types, freedom.operands, strict=True)
        ]
        move = _Move(freedom.result, self._lean, freedom.zero_sign, least, most, freedom.floor)
        return self._moved(op, compute(*moved), type, move)

    def _moved(self, op: Op, value: Datum, type: Type, move: _Move) -> Datum:
        """A number so extreme that another order of the ops could overflow or underflow becomes poison."""
        if not isinstance(type, FloatType) or isinstance(value, Poison):
            return value
        given, digits = np.asarray(value), type.format.fraction_bits + 1
        is_poison = np.frompyfunc(isinstance, 2, 1)(given, np.array(Poison)) if given.dtype == object else False
        numbers = np.where(is_poison, 1.0, given).astype(float)
        bits = np.frombuffer(self._random.randbytes(given.size), "u1").reshape(given.shape) & 1
        signs = move.lean or 2.0 * bits - 1
        error = signs * move.epsilons * 2.0 ** (1 - digits)
        is_small = abs(numbers) < move.floor
        fraction, exponent = np.frexp(np.where(is_small, numbers + error * move.floor, numbers * (1 + error)))
        moved = np.ldexp(np.round(np.ldexp(fraction, digits)), exponent - digits)
        moved = np.where((numbers == 0) & ~is_small, signs * 0.0 if move.zero_sign else numbers, moved).astype(
            native_dtype(type)
        )
        is_extreme = (abs(numbers) > move.most) | ((abs(numbers) < move.least) & (numbers != 0))
        if (lost := np.logical_or(is_poison, is_extreme).astype(bool)).any():
            moved = np.where(lost, np.array(Poison(op, "its rounding is open, and the number is extreme")), moved)
        self.steps += _STEPS_PER_MOVE + given.size // (1 if moved.dtype == object else _ELEMENTS_PER_STEP)
        return moved if isinstance(value, np.ndarray) else moved.item()


def _safe_range(op: Op, type: FloatType) -> tuple[float, float]:
    """Sums don't underflow."""
    bias = type.format.bias
    return (0, 2.0**bias / _TERMS) if isinstance(op, _SUMS) else (2.0 ** (-bias / 2), 2.0 ** (bias / 2))
