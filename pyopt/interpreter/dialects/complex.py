"""The ops of the complex dialect. A number is Python's `complex`, with both parts rounded to their type."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.dialects import arith
from pyopt.dialects import complex as ops
from pyopt.dialects import math as math_ops
from pyopt.dialects.arith.arithmetic import ScalarFunction
from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.dialects.complex import formulas
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Poison, Unsupported
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.values import Datum, constant_value, reinterpret
from pyopt.ir.operation import Op
from pyopt.ir.types import ComplexType, FloatType, ScalarType, i1

_FORMULAS: dict[type[Op], Callable[..., Any]] = {
    ops.Add: formulas.add,
    ops.Sub: formulas.subtract,
    ops.Mul: formulas.multiply,
    ops.Div: formulas.divide,
    ops.Abs: formulas.magnitude,
}
# These are computed in f64, and then rounded.
_FUNCTIONS: dict[type[Op], Callable[..., Any]] = {
    ops.Re: np.real,
    ops.Im: np.imag,
    ops.Neg: np.negative,
    ops.Conj: np.conj,
    ops.Angle: np.angle,
    ops.Sign: lambda number: number / abs(number) if number else number,
    ops.Exp: np.exp,
    ops.Expm1: np.expm1,
    ops.Log: np.log,
    ops.Log1p: np.log1p,
    ops.Sqrt: np.sqrt,
    ops.Rsqrt: lambda number: 1 / np.sqrt(number),
    ops.Sin: np.sin,
    ops.Cos: np.cos,
    ops.Tan: np.tan,
    ops.Tanh: np.tanh,
    ops.Pow: np.power,
    ops.PowI: np.power,
    ops.Atan2: lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
}


class _Numbers:
    """The `Reals` of one float type."""

    def __init__(self, op: Op, element: FloatType) -> None:
        def function(kind: type[Op], count: int) -> ScalarFunction:
            return borrow(op, kind, [element] * count, element)

        self.add, self.sub = function(arith.AddF, 2), function(arith.SubF, 2)
        self.mul, self.div = function(arith.MulF, 2), function(arith.DivF, 2)
        self.sqrt, self.abs, self.copysign, self.constant = (
            function(math_ops.Sqrt, 1),
            abs,
            math.copysign,
            rounder(element),
        )
        self.both, self.either = min, max
        self._tests = {
            it: borrow(op, arith.CmpF, [element] * 2, i1, predicate=it) for it in ["oeq", "one", "olt", "ord", "uno"]
        }

    def compare(self, predicate: str, lhs: float, rhs: float) -> Datum:
        return self._tests[predicate](lhs, rhs)

    @staticmethod
    def select(condition: int, if_true: float, if_false: float) -> float:
        return if_true if condition else if_false


def _element(op: Op) -> FloatType:
    element = next(it.element for it in (*op.operand_types, *op.result_types) if isinstance(it, ComplexType))
    if not isinstance(element, FloatType) or element.bit_width > 64:
        raise Unsupported(op, f"has no meaning yet on '{element}'")
    return element


@pure_meaning
def arithmetic(op: ops.Arithmetic) -> Callable[..., Datum]:
    reals, gives_float = _Numbers(op, _element(op)), isinstance(op, ops.Measure)

    def by_formula(*numbers: complex) -> Datum:
        found = _FORMULAS[type(op)](reals, *[(number.real, number.imag) for number in numbers])
        return found if gives_float else complex(*found)

    def by_function(*numbers: complex) -> Datum:
        with np.errstate(all="ignore"):
            found = complex(_FUNCTIONS[type(op)](*map(np.complex128, numbers)))
        return reals.constant(found.real) if gives_float else complex(*map(reals.constant, (found.real, found.imag)))

    compute = by_formula if type(op) in _FORMULAS else by_function
    banned = [test for flag, test in (("nnan", np.isnan), ("ninf", np.isinf)) if flag in op.fastmath]

    def within_flags(*numbers: complex) -> Datum:
        found = compute(*numbers)
        breaks_flag = any(test(number) for test in banned for number in (*numbers, found))
        return Poison(op, "its flags rule out a part that is NaN or infinite") if breaks_flag else found

    return elementwise(op, within_flags if banned else compute)


@pure_meaning
def comparison(op: ops.Comparison) -> Callable[..., Datum]:
    return elementwise(op, lambda lhs, rhs: int((lhs == rhs) == isinstance(op, ops.Equal)))


@pure_meaning
def create(op: ops.Create) -> Callable[..., Datum]:
    return elementwise(op, complex)


@pure_meaning
def constant(op: ops.Constant) -> Callable[..., Datum]:
    _element(op)
    number = complex(*[constant_value(op, part) for part in op.value.items])
    return lambda: number


@pure_meaning
def bitcast(op: ops.Bitcast) -> Callable[..., Datum]:
    source, target = op.source.type, op.result.type
    if source is target:
        return lambda value: value
    element, whole = _element(op), target if isinstance(source, ComplexType) else source
    assert isinstance(whole, ScalarType)
    if isinstance(whole, FloatType) and whole.bit_width > 64:
        raise Unsupported(op, f"has no meaning yet on '{whole}'")
    if whole is target:
        return elementwise(op, lambda number: reinterpret(np.array([number.real, number.imag]), element, whole)[0])
    return elementwise(op, lambda bits: complex(*reinterpret(bits, whole, element)))
