"""Formulas written with Python's operators. Each step emits one op of arith or math.

    @formula(math.Cosh)
    def cosh(x: Term) -> Term:
        return (x.apply(math.Exp) + (-x).apply(math.Exp)) * 0.5

Floats are told apart by their bits. A device's compiler may assume that no float is NaN, infinite or -0, and
simplify a comparison of floats accordingly. It has no such freedom with integers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from math import inf
from typing import Any

from pyopt.dialects import arith
from pyopt.ir.attributes import FloatAttr, to_signed
from pyopt.ir.builder import Builder
from pyopt.ir.elements import raw_value
from pyopt.ir.floats import FloatFormat
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IntegerType, Type, bf16, f16, f32, f64
from pyopt.rewrite.patterns import Outcome, Pattern, Refusal
from pyopt.rewrite.rewriter import Rewriter


class Term:
    """A scalar or vector. Comparisons are for integers, which count as signed; `>>` shifts zeros in."""

    def __init__(self, builder: Builder, value: Value, constants: dict[tuple[str, Type], Value] | None = None) -> None:
        self.builder, self.value, self.type = builder, value, value.type
        self._constants = {} if constants is None else constants

    def term(self, other: Term | Value | float) -> Term:
        """A number gets this term's type."""
        if isinstance(other, Term):
            return other
        if not isinstance(other, Value):
            if isinstance(element := self.type.scalar, IntegerType):
                other = to_signed(int(other), element.width)
            if (key := (repr(other), self.type)) not in self._constants:
                self._constants[key] = self.builder.constant(other, self.type)
            other = self._constants[key]
        return Term(self.builder, other, self._constants)

    def apply(self, kind: type[Op], *others: Term | float, **fields: Any) -> Term:
        """An op whose first operand is this term."""
        return self.term(self.builder.value(kind(self.value, *[self.term(it).value for it in others], **fields)))

    def cast(self, kind: type[Op], element: Type) -> Term:
        return self if element is self.type.scalar else self.apply(kind, result=self.type.with_element(element))

    def select(self, if_true: Term, if_false: Term | float) -> Term:
        return self.apply(arith.Select, if_true, if_true.term(if_false))

    def unless(self, condition: Term, otherwise: Term | float) -> Term:
        """This term, but `otherwise` where the condition holds."""
        return condition.select(self.term(otherwise), self)

    # Floats.

    @property
    def format(self) -> FloatFormat:
        assert isinstance(self.type.scalar, FloatType)
        return self.type.scalar.format

    @property
    def precision(self) -> int:
        return self.format.fraction_bits + 1

    @cached_property
    def bits(self) -> Term:
        return self.cast(arith.Bitcast, IntegerType(self.format.width))

    @cached_property
    def magnitude(self) -> Term:
        """The bits without the sign. They are ordered as the absolute values are, with NaN above infinity."""
        return self.bits & self.format.sign_bit - 1

    def from_bits(self, bits: Term) -> Term:
        return bits.cast(arith.Bitcast, self.type.scalar)

    def bits_of(self, number: float) -> int:
        assert isinstance(self.type.scalar, FloatType)
        return raw_value(FloatAttr.of(number, self.type.scalar))

    def size_is(self, number: float) -> Term:
        return self.magnitude.equals(self.bits_of(number))

    def size_below(self, number: float) -> Term:
        return self.magnitude < self.bits_of(number)

    def size_above(self, number: float) -> Term:
        """It holds for NaN too."""
        return self.magnitude > self.bits_of(number)

    def is_nan(self) -> Term:
        return self.size_above(inf)

    def is_subnormal(self) -> Term:
        """Or zero."""
        return self.magnitude < 1 << self.format.fraction_bits

    def is_normal(self) -> Term:
        return self.size_below(inf) & ~self.is_subnormal()

    def has_sign(self) -> Term:
        return self.bits < 0

    def with_sign_of(self, sign: Term) -> Term:
        return self.from_bits(self.magnitude | sign.bits & self.format.sign_bit)

    def capped(self, most: float) -> Term:
        """The absolute value, or `most` if that is less. NaN gives `most`."""
        return self.from_bits(self.magnitude.apply(arith.MinSI, self.bits_of(most)))

    def polynomial(self, coefficients: Sequence[float]) -> Term:
        """The constant coefficient comes first."""
        total = self.term(coefficients[-1])
        for coefficient in reversed(coefficients[:-1]):
            total = total * self + coefficient
        return total

    def __abs__(self) -> Term:
        return self.from_bits(self.magnitude)

    def __neg__(self) -> Term:
        return self.apply(arith.NegF)

    def __truediv__(self, other: Term | float) -> Term:
        return self.apply(arith.DivF, other)

    def __rtruediv__(self, other: float) -> Term:
        return self.term(other) / self

    # Floats and integers.

    def __add__(self, other: Term | float) -> Term:
        return self._by_type(arith.AddF, arith.AddI, other)

    def __sub__(self, other: Term | float) -> Term:
        return self._by_type(arith.SubF, arith.SubI, other)

    def __rsub__(self, other: float) -> Term:
        return self.term(other) - self

    def __mul__(self, other: Term | float) -> Term:
        return self._by_type(arith.MulF, arith.MulI, other)

    def _by_type(self, on_floats: type[Op], on_integers: type[Op], other: Term | float) -> Term:
        return self.apply(on_floats if isinstance(self.type.scalar, FloatType) else on_integers, other)

    # Integers and booleans.

    def equals(self, other: Term | int) -> Term:
        return self.apply(arith.CmpI, other, predicate="eq")

    def __lt__(self, other: Term | int) -> Term:
        return self.apply(arith.CmpI, other, predicate="slt")

    def __gt__(self, other: Term | int) -> Term:
        return self.apply(arith.CmpI, other, predicate="sgt")

    def __and__(self, other: Term | int) -> Term:
        return self.apply(arith.AndI, other)

    def __or__(self, other: Term | int) -> Term:
        return self.apply(arith.OrI, other)

    def __xor__(self, other: Term | int) -> Term:
        return self.apply(arith.XOrI, other)

    def __invert__(self) -> Term:
        return self ^ -1

    def __lshift__(self, other: Term | int) -> Term:
        return self.apply(arith.ShLI, other)

    def __rshift__(self, other: Term | int) -> Term:
        return self.apply(arith.ShRUI, other)


def formula(kind: type[Op], widest: FloatType = f64) -> Callable[[Callable[..., Term]], Pattern]:
    """Makes a pattern of a function of an op's operands, which sees floats of 32 bits or more.

    Narrower floats are extended, and the result is rounded to their type once.
    """

    def make(function: Callable[..., Term]) -> Pattern:
        @wraps(function)
        def expand(op: Op, rewriter: Rewriter) -> Outcome:
            type, supported = op.result.type, dict.fromkeys((f16, bf16, f32, widest))
            if type.scalar not in supported or not isinstance(type, FloatType | VectorType):
                return Refusal(f"its formula is for scalars and vectors of {', '.join(map(str, supported))}")
            first = Term(rewriter, op.operands[0])
            operands = [first.term(operand) for operand in op.operands]
            widened = [it.cast(arith.ExtF, f32) if it.type.scalar in (f16, bf16) else it for it in operands]
            return function(*widened).cast(arith.TruncF, type.scalar).value

        return Pattern(expand, kinds=(kind,), takes_rewriter=True)

    return make


def odd(function: Callable[[Term], Term]) -> Callable[[Term], Term]:
    """Completes a function with `f(-x) = -f(x)`, which then needn't get the sign or NaN right."""
    return wraps(function)(lambda x: function(x).with_sign_of(x).unless(x.is_nan(), x))
