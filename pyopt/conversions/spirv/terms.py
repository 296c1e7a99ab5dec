"""Formulas on converted values, written with Python's operators. Each step emits one SPIR-V op.

    x = Term(rewriter, value)
    (x < 0).select(-x, x * 2)

Integers count as signed, and a comparison of floats is false for NaN.
"""

from __future__ import annotations

from typing import Literal

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import spirv
from pyopt.ir.attributes import UnitAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType, ScalarType, Type, i1
from pyopt.rewrite.conversion import Refused


class Term:
    def __init__(self, rewriter: SpirvRewriter, value: Value) -> None:
        self.rewriter, self.value, self.type = rewriter, value, value.type
        if not isinstance(value.type.scalar, ScalarType):
            raise Refused(f"SPIR-V has no arithmetic on '{value.type}'")
        self.width = value.type.scalar.bit_width

    def constant(self, number: float, type: Type | None = None) -> Term:
        """`number` in each lane, in this term's type unless another is given."""
        return self._add(spirv.Constant.of(number, type or self.type))

    def apply(self, kind: type[Op], *others: Term | float) -> Term:
        """An op whose first operand is this term."""
        return self._add(kind(self.value, *[self._operand(other).value for other in others]))

    def cast(self, kind: type[Op], element: Type) -> Term:
        type = self.type.with_element(element)
        return self if type is self.type else self._add(kind(self.value, result=type))

    def bits(self) -> Term:
        return self.cast(spirv.Bitcast, IntegerType(self.width))

    def select(self, if_true: Term, if_false: Term | float) -> Term:
        return self._add(spirv.Select(self.value, if_true.value, if_true._operand(if_false).value))

    def equals(self, other: Term | float) -> Term:
        return self._by_type(spirv.FOrdEqual, spirv.IEqual, other)

    def __lt__(self, other: Term | float) -> Term:
        return self._by_type(spirv.FOrdLessThan, spirv.SLessThan, other)

    def __gt__(self, other: Term | float) -> Term:
        return self._by_type(spirv.FOrdGreaterThan, spirv.SGreaterThan, other)

    def __add__(self, other: Term | float) -> Term:
        return self._by_type(spirv.FAdd, spirv.IAdd, other)

    def __sub__(self, other: Term | float) -> Term:
        return self._by_type(spirv.FSub, spirv.ISub, other)

    def __mul__(self, other: Term | float) -> Term:
        return self._by_type(spirv.FMul, spirv.IMul, other)

    def __truediv__(self, other: Term | float) -> Term:
        return self._by_type(spirv.FDiv, spirv.SDiv, other)

    def __neg__(self) -> Term:
        return self._by_type(spirv.FNegate, spirv.SNegate)

    def __abs__(self) -> Term:
        choose = self.rewriter.types.choose
        return self._by_type(choose(spirv.GLFAbs, spirv.CLFAbs), choose(spirv.GLSAbs, spirv.CLSAbs))

    def __and__(self, other: Term | int) -> Term:
        return self.apply(spirv.LogicalAnd if self.type.scalar is i1 else spirv.BitwiseAnd, other)

    def __or__(self, other: Term | int) -> Term:
        return self.apply(spirv.LogicalOr if self.type.scalar is i1 else spirv.BitwiseOr, other)

    def __xor__(self, other: Term | int) -> Term:
        return self.apply(spirv.LogicalNotEqual if self.type.scalar is i1 else spirv.BitwiseXor, other)

    def __invert__(self) -> Term:
        return self.apply(spirv.LogicalNot if self.type.scalar is i1 else spirv.Not)

    def _by_type(self, on_floats: type[Op], on_integers: type[Op], *others: Term | float) -> Term:
        return self.apply(on_floats if isinstance(self.type.scalar, FloatType) else on_integers, *others)

    def _operand(self, other: Term | float) -> Term:
        return other if isinstance(other, Term) else self.constant(other)

    def _add(self, op: Op) -> Term:
        types = self.rewriter.types
        if isinstance(op, spirv.FAdd | spirv.FSub | spirv.FMul | spirv.FDiv) and types.exact and not types.is_opencl:
            op.set_attribute("no_contraction", UnitAttr())  # or a driver may fuse and regroup at will
        return Term(self.rewriter, self.rewriter.value(op))


# How an op reads an integer that lies in a wider one, whose other bits may hold anything.
Reading = Literal["low bits", "signed", "unsigned"]


def terms_of(op: Op, rewriter: SpirvRewriter, reading: Reading | None = None) -> list[Term]:
    """The converted operands of an op on numbers.

    In a wider type than its own, a float would be rounded less, so that is refused unless `exact` is off. So are
    integers, unless the op says how it reads them.
    """
    types = rewriter.types
    for value in (*op.operands, *op.results) if types.exact else ():
        element = value.type.scalar
        if is_widened(element, rewriter) and not (reading and isinstance(element, IntegerType)):
            reason = f"the target lacks '{element}', and '{types.convert(element)}' would give other results"
            raise Refused(f"{reason}; exact=false allows that")
    return [_read(value, rewriter, reading) for value in op.operands]


def is_widened(element: Type, rewriter: SpirvRewriter) -> bool:
    return isinstance(element, IntegerType | FloatType) and rewriter.types.convert(element) is not element


def _read(value: Value, rewriter: SpirvRewriter, reading: Reading | None) -> Term:
    term, element = Term(rewriter, rewriter.converted(value)), value.type.scalar
    if not isinstance(element, IntegerType) or element.width == term.width:
        return term
    if reading == "unsigned":
        return term & (1 << element.width) - 1
    if reading == "signed" and rewriter.types.exact:
        spare = term.constant(term.width - element.width)
        return term.apply(spirv.ShiftLeftLogical, spare).apply(spirv.ShiftRightArithmetic, spare)
    return term
