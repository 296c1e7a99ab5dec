"""Recognizes, makes and evaluates constants: scalars, splats and dense ones alike."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat

from pyopt.dialects.arith import element_width
from pyopt.dialects.arith.arithmetic import Number, PoisonResult, UndefinedBehaviour, scalar_function, to_number, to_raw
from pyopt.dialects.arith.arithmetic.numbers import exceeds_double
from pyopt.dialects.ub import POISON
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, number_attr, raw_value, scalar_attr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, UnrankedType
from pyopt.ir.types import Type

MAX_FOLDED_WIDTH = 4096  # division and powers take more than linear time in the number of bits

Numbers = IntegerAttr | FloatAttr | DenseAttr


def uniform_integer(value: Value) -> IntegerAttr | None:
    """The integer that a constant has in every element."""
    scalar = splat_of(constant_of(value))
    return scalar if isinstance(scalar, IntegerAttr) else None


def uniform_float(value: Value) -> FloatAttr | None:
    scalar = splat_of(constant_of(value))
    return scalar if isinstance(scalar, FloatAttr) else None


def is_integer(value: Value, number: int) -> bool:
    """Whether each element is the constant `number`. An `i1` that is set counts as both 1 and -1."""
    scalar = uniform_integer(value)
    return scalar is not None and number in (scalar.value, scalar.signed)


def is_float(value: Value, number: float) -> bool:
    """Whether each element is the constant `number`. The two zeros differ."""
    scalar = uniform_float(value)
    return scalar is not None and scalar.value.hex() == number.hex() and scalar is FloatAttr.of(number, scalar.type)


def can_be_constant(type: Type) -> bool:
    return type.is_static if isinstance(type, ShapedType) else not isinstance(type, UnrankedType)


def filled(number: int, type: Type) -> Attribute | None:
    """A constant with `number` in each element, if the type's shape is known."""
    return number_attr(number, type) if can_be_constant(type) else None


def from_raw(raw: Sequence[int], type: Type) -> Attribute:
    return DenseAttr(type, tuple(raw)) if isinstance(type, ShapedType) else scalar_attr(raw[0], type)


def raw_elements(constant: Numbers) -> Sequence[int]:
    """Just one for a splat."""
    return constant.raw if isinstance(constant, DenseAttr) else (raw_value(constant),)


def evaluate(op: Op, only_if: Callable[..., bool] | None = None) -> Sequence[Attribute] | None:
    """The results of an elementwise op on constants. Poison in gives poison out.

    Nothing folds if an element has no defined value, or if `only_if` refuses its operands and its result.
    """
    constants = [constant_of(operand) for operand in op.operands]
    if POISON in constants:
        return [POISON] * len(op.results)
    if None in constants:
        return None
    operands = [constant for constant in constants if isinstance(constant, Numbers)]
    if len(operands) < len(constants) or not all(map(_is_foldable, op.operand_types + op.result_types)):
        return None
    function = scalar_function(op, heed_flags=False)  # any value will do in place of poison
    if not function or not all(map(_fits_python, operands)):
        return None
    rows = []
    for numbers in _element_by_element(operands):
        try:
            computed = function(*numbers)
        except (PoisonResult, UndefinedBehaviour):
            return None
        if only_if and not only_if(*numbers, computed):
            return None
        rows.append(computed if isinstance(computed, tuple) else (computed,))
    return [from_raw([to_raw(row[at], type.scalar) for row in rows], type) for at, type in enumerate(op.result_types)]


def _is_foldable(type: Type) -> bool:
    return can_be_constant(type) and element_width(type) <= MAX_FOLDED_WIDTH


def _fits_python(constant: Numbers) -> bool:
    type = constant.type.scalar
    return not exceeds_double(type) or all(to_raw(to_number(raw, type), type) == raw for raw in raw_elements(constant))


def _element_by_element(constants: Sequence[Numbers]) -> Iterable[tuple[Number, ...]]:
    """The operands for each element, or for just one if all are splats."""
    columns = [[to_number(raw, constant.type.scalar) for raw in raw_elements(constant)] for constant in constants]
    if all(len(column) == 1 for column in columns):
        return zip(*columns, strict=True)
    return zip(*[repeat(column[0]) if len(column) == 1 else column for column in columns], strict=False)
