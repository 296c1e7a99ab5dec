"""Lifts what an op computes for one element to poison and to whole arrays.

The function for an op takes arrays even where the op's types are scalars, so a structured op can run
its payload on all of its points at once. The common ops then go through NumPy, and the others element
by element.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

import numpy as np

from pyopt.dialects import arith
from pyopt.dialects.arith.arithmetic import PoisonResult, ScalarFunction, UndefinedBehaviour, scalar_function
from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.values import Array, Datum, map_scalars, may_be_poison, native_dtype
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoEffects
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type, f16, f32, f64

# While this is set, it stands in for each op that computes a float. It gets the op, its function and its operands.
Deviation = Callable[[Op, Callable[..., Datum], Sequence[Datum]], Datum]
deviation: ContextVar[Deviation | None] = ContextVar("deviation", default=None)

_ARRAY_FUNCTIONS: dict[type[Op], Callable[..., Any]] = {
    arith.AddF: np.add,
    arith.SubF: np.subtract,
    arith.MulF: np.multiply,
    arith.DivF: np.divide,
    arith.NegF: np.negative,
    arith.AddI: np.add,
    arith.SubI: np.subtract,
    arith.MulI: np.multiply,
    arith.AndI: np.bitwise_and,
    arith.OrI: np.bitwise_or,
    arith.XOrI: np.bitwise_xor,
    arith.MaxSI: np.maximum,
    arith.MinSI: np.minimum,
    arith.MaximumF: lambda lhs, rhs: np.where(lhs == rhs, np.where(np.signbit(lhs), rhs, lhs), np.maximum(lhs, rhs)),
    arith.MinimumF: lambda lhs, rhs: np.where(lhs == rhs, np.where(np.signbit(lhs), lhs, rhs), np.minimum(lhs, rhs)),
    arith.MaxNumF: lambda lhs, rhs: np.where(np.isnan(lhs) | (lhs < rhs) | ((lhs == rhs) & np.signbit(lhs)), rhs, lhs),
    arith.MinNumF: lambda lhs, rhs: np.where(np.isnan(lhs) | (lhs > rhs) | ((lhs == rhs) & np.signbit(rhs)), rhs, lhs),
    **dict.fromkeys([arith.ExtF, arith.TruncF, arith.ExtSI, arith.TruncI, arith.IndexCast], np.asarray),
}


def elementwise(op: Op, function: ScalarFunction | None = None) -> Callable[..., Datum]:
    """The op's function of scalars and arrays. For arith and math, `function` is known."""
    function = function or scalar_function(op)
    if not function:
        raise Unsupported(op, f"has no meaning yet on '{op.results[0].type.scalar}'")
    on_scalars, on_arrays, types = with_poison(op, function), array_function(op), op.result_types

    def apply(*operands: Datum) -> Datum:
        if np.ndarray not in map(type, operands):
            return on_scalars(*operands)
        if on_arrays and not any(map(may_be_poison, operands)):
            return on_arrays(*operands)
        results = map_scalars(on_scalars, operands, types)
        return results if len(results) > 1 else results[0]

    def apply_to_floats(*operands: Datum) -> Datum:
        deviate = deviation.get()
        return deviate(op, apply, operands) if deviate else apply(*operands)

    return apply_to_floats if len(types) == 1 and isinstance(types[0].scalar, FloatType) else apply


def with_poison(op: Op, function: ScalarFunction) -> ScalarFunction:
    """Poison in gives poison out, except where some number in its place is undefined. A select ignores one side."""
    is_select, count = isinstance(op, arith.Select), len(op.results)
    dividends = risky_dividends(op)

    def apply(*operands: Datum) -> Datum:
        if Poison in map(type, operands[:1] if is_select else operands):
            if dividends and isinstance(operands[-1], Poison):
                raise operands[-1].reaching(op)
            for dividend in dividends:
                apply(dividend, operands[-1])
            poison = next(operand for operand in operands if isinstance(operand, Poison))
        else:
            try:
                return function(*operands)
            except PoisonResult as reason:
                poison = Poison(op, str(reason))
            except UndefinedBehaviour as reason:
                raise Undefined(op, f"is undefined: {reason}") from None
        return (poison,) * count if count > 1 else poison

    return apply


def risky_dividends(op: Op) -> tuple[int, ...]:
    """If a division or an integer power is undefined for any first operand, it is for one of these."""
    if not op.has(NoEffects) or len(op.operands) != 2:
        return ()
    type = op.operands[0].type.scalar
    return (0, wrap(1 << type.bit_width >> 1, type)) if isinstance(type, IntegerType | IndexType) else ()


def _is_native(type: Type) -> bool:
    return type in (f16, f32, f64) or (isinstance(type, IntegerType | IndexType) and 1 < type.bit_width <= 64)


def array_function(op: Op) -> Callable[..., Array] | None:
    """NumPy's way, if the op has no flags and NumPy has its types."""
    if not (compute := _ARRAY_FUNCTIONS.get(type(op))):
        return None
    source, target = op.operands[0].type.scalar, op.results[0].type.scalar
    has_flags = any(key in op.attributes for key in op.declaration.attribute_keys)
    if has_flags or not (_is_native(source) and _is_native(target)):
        return None
    given, wanted = native_dtype(source), native_dtype(target)
    spare_bits = 64 - target.width if isinstance(target, IntegerType) else 0

    def apply(*operands: Datum) -> Array:
        result = np.asarray(compute(*[np.asarray(operand, given) for operand in operands]), wanted)
        return np.asarray(result << spare_bits >> spare_bits) if spare_bits else result

    return apply
