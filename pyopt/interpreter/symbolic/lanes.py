"""How values are held: as the interpreter holds them, with a `Lane` for each scalar.

So a vector or tensor is a NumPy array of lanes, and a struct is a tuple. A memref or a pointer is a `Reference`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Self

import numpy as np
import z3

from pyopt.dialects.arith.arithmetic import to_number, to_raw
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.memory.aggregates import POINTER_TYPES, assembled, members_of
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import FALSE, INDEX_WIDTH, TRUE, Bits, Condition, any_of, choose, is_set, joined
from pyopt.interpreter.values import MOST_BITS, Array, Datum
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, VectorType
from pyopt.ir.types import IndexType, IntegerType, ScalarType, Type

Symbolic = Any  # the value of an SSA value

MOST_LANES = 4096  # in one value


@dataclass(frozen=True, slots=True, eq=False)
class Lane:
    """A scalar. Where it is poison, its bits mean nothing."""

    bits: Bits
    poison: Condition = FALSE


class Reference:
    """A value that refers to memory."""

    def merged(self, condition: Condition, other: Self) -> Self:
        """This one where the condition holds, and the other elsewhere."""
        raise NotImplementedError

    def poisoned(self, condition: Condition) -> Self:
        raise NoEncoding("may give a memref that is poison, which has no encoding")


def width_of(type: Type) -> int:
    if not isinstance(type, ScalarType) or not 0 < type.bit_width <= MOST_BITS:
        raise NoEncoding(f"has a value of type '{type}', which has no encoding")
    return type.bit_width


def shape_of(type: Type) -> tuple[int, ...]:
    """That of a vector or tensor, or none for a scalar."""
    if type is type.scalar:
        return ()
    is_scalable = isinstance(type, VectorType) and type.is_scalable
    if not (isinstance(type, VectorType | TensorType) and type.is_static) or is_scalable:
        raise NoEncoding(f"has a value of type '{type}', whose size is not fixed")
    if type.element_count > MOST_LANES:
        raise NoEncoding(f"has a value of type '{type}', and the limit is {MOST_LANES} elements")
    width_of(type.element)
    return type.static_shape


def lane_array(lanes: Iterable[Lane], shape: Sequence[int]) -> Array:
    return np.fromiter(lanes, object).reshape(shape)


def from_lanes(op: Op, type: Type, lanes: Iterable[Lane]) -> Symbolic:
    """Takes as many lanes as a value of the type holds."""
    remaining, shape = iter(lanes), shape_of(type)
    if isinstance(type, TensorType):
        return lane_array([next(remaining) for _ in range(type.element_count)], shape)
    return assembled(op, type, remaining)


def lanes_in(value: Symbolic) -> list[Lane]:
    if isinstance(value, tuple):
        return [lane for member in value for lane in lanes_in(member)]
    lanes = value.ravel().tolist() if isinstance(value, np.ndarray) else [value]
    if not all(isinstance(lane, Lane) for lane in lanes):
        raise NoEncoding("has no encoding on memrefs or pointers")
    return list(lanes)


def lane_by_lane(function: Callable[..., Symbolic], *values: Symbolic, results: int = 1) -> Symbolic:
    """Applies a function to the lanes of scalars and arrays, with NumPy's broadcasting."""
    if not any(isinstance(value, np.ndarray) for value in values):
        return function(*values)
    outputs = np.frompyfunc(function, len(values), results)(*(np.asarray(it, object) for it in values))
    return np.asarray(outputs, object) if results == 1 else tuple(np.asarray(it, object) for it in outputs)


def lifted(op: Op, datum: Datum, type: Type) -> Symbolic:
    """A value of the interpreter. Any part of it may be symbolic already."""
    if isinstance(datum, Lane | Reference):
        return datum
    if isinstance(datum, np.ndarray):
        shape_of(type)
        return lane_array((lifted(op, it, type.scalar) for it in datum.ravel().tolist()), datum.shape)
    if isinstance(datum, tuple):
        return tuple(lifted(op, *pair) for pair in zip(datum, members_of(op, type) or (), strict=True))
    if isinstance(datum, Poison):
        return poison_value(op, type)
    width = width_of(type)
    return Lane(z3.BitVecVal(to_raw(datum, type), width))


def number_of(bits: int, type: Type) -> Datum:
    """The interpreter's scalar with these bits."""
    return wrap(bits, type) if isinstance(type, IntegerType | IndexType) else to_number(bits, type)


def poison_value(op: Op, type: Type) -> Symbolic:
    if (members := members_of(op, type)) is not None:
        return tuple(poison_value(op, member) for member in members)
    width = INDEX_WIDTH if isinstance(type, POINTER_TYPES) else width_of(type.scalar)  # a pointer into no buffer
    return from_lanes(op, type, repeat(Lane(z3.BitVecVal(0, width), TRUE)))


def poisoned(value: Symbolic, condition: Condition) -> Symbolic:
    """The value, but poison throughout where the condition holds."""
    if condition is FALSE:
        return value
    if isinstance(value, tuple):
        return tuple(poisoned(member, condition) for member in value)
    if isinstance(value, Reference):
        return value.poisoned(condition)
    return lane_by_lane(lambda lane: Lane(lane.bits, any_of(lane.poison, condition)), value)


def merged(condition: Condition, if_true: Symbolic, if_false: Symbolic) -> Symbolic:
    if condition is FALSE:
        return if_false
    if condition is TRUE or if_true is if_false:
        return if_true
    if type(if_true) is not type(if_false):
        raise NoEncoding("picks between a pointer and poison, which has no encoding")
    if isinstance(if_true, Lane):
        return Lane(choose(condition, if_true.bits, if_false.bits), choose(condition, if_true.poison, if_false.poison))
    if isinstance(if_true, Reference):
        return if_true.merged(condition, if_false)
    if isinstance(if_true, tuple):
        return tuple(merged(condition, *pair) for pair in zip(if_true, if_false, strict=True))
    if if_true.shape != if_false.shape:
        raise NoEncoding("picks between tensors of different shapes, which has no encoding")
    return lane_by_lane(lambda *pair: merged(condition, *pair), if_true, if_false)


def first_that_holds(cases: Sequence[tuple[Condition, Symbolic]]) -> Symbolic:
    """The last case stands in where none holds."""
    result = cases[-1][1]
    for condition, value in reversed(cases[:-1]):
        result = merged(condition, value, result)
    return result


def selected(condition: Symbolic, if_true: Symbolic, if_false: Symbolic) -> Symbolic:
    """What a select gives, by one condition or by one for each lane."""
    if isinstance(condition, Lane):
        return poisoned(merged(is_set(condition.bits), if_true, if_false), condition.poison)
    if not condition.shape == if_true.shape == if_false.shape:
        raise NoEncoding("has operands of different shapes")
    return lane_by_lane(selected, condition, if_true, if_false)


def regrouped(lanes: Sequence[Lane], width: int) -> list[Lane]:
    """The same bits in lanes of another width, lowest bits first. A lane with any bit of poison is poison."""
    size = lanes[0].bits.size()
    if size == width:
        return list(lanes)
    result = []
    for start in range(0, len(lanes) * size, width):
        parts, skipped = lanes[start // size : (start + width - 1) // size + 1], start % size
        bits = z3.Extract(skipped + width - 1, skipped, joined([it.bits for it in parts]))
        result.append(Lane(z3.simplify(bits), any_of(*(it.poison for it in parts))))
    return result


def same_bits(op: Op, value: Symbolic, target: Type) -> Symbolic:
    lanes = lanes_in(value)
    return from_lanes(op, target, regrouped(lanes, width_of(target.scalar)) if lanes else ())
