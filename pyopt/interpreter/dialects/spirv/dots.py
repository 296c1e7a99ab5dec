"""The ops that make one scalar of all lanes, and those that give a pair."""

from collections.abc import Callable
from functools import reduce

from pyopt.dialects import arith, spirv
from pyopt.dialects.arith.arithmetic.numbers import signed_view, unsigned_view
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import with_poison
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.memory.aggregates import assembled, lanes
from pyopt.interpreter.values import Datum, first_poison, reinterpret
from pyopt.ir.attributes import wrap
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, i8


@pure_meaning
def dot(op: spirv.Dot) -> Callable[..., Datum]:
    """Adds from the left and rounds at each step, which is one of the ways that SPIR-V allows."""
    multiply, add = (with_poison(op, borrow(op, kind)) for kind in (arith.MulF, arith.AddF))
    return lambda lhs, rhs: reduce(add, map(multiply, lanes(lhs), lanes(rhs)))


@pure_meaning
def integer_dot(
    op: spirv.SDot | spirv.UDot | spirv.SUDot | spirv.SDotAccSat | spirv.UDotAccSat | spirv.SUDotAccSat,
) -> Callable[..., Datum]:
    """The sum of the products wraps. Adding it to an accumulator saturates."""
    type, source = op.result.type, op.lhs.type
    element = source.element if isinstance(source, VectorType) else i8
    is_unsigned = isinstance(op, spirv.UDot | spirv.UDotAccSat)
    view_of = unsigned_view if is_unsigned else signed_view
    left_view = view_of(element)
    right_view = (signed_view if isinstance(op, spirv.SDot | spirv.SDotAccSat) else unsigned_view)(element)
    lowest = 0 if is_unsigned else -(1 << type.bit_width - 1)
    highest = lowest + (1 << type.bit_width) - 1

    def unpacked(value: Datum) -> list[Datum]:
        return reinterpret(value, source, i8) if isinstance(source, IntegerType) else lanes(value)

    def compute(lhs: Datum, rhs: Datum, *accumulator: Datum) -> Datum:
        if poison := first_poison(lhs, rhs, *accumulator):
            return poison
        pairs = zip(unpacked(lhs), unpacked(rhs), strict=True)
        total = sum(left_view(left) * right_view(right) for left, right in pairs)
        if not accumulator:
            return wrap(total, type)
        if not lowest <= total <= highest:
            return Poison(op, "the sum of the products overflows")
        return wrap(min(max(total + view_of(type)(accumulator[0]), lowest), highest), type)

    return compute


@pure_meaning
def vote(op: spirv.AllLanes | spirv.AnyLane) -> Callable[..., Datum]:
    decide = all if isinstance(op, spirv.AllLanes) else any
    return lambda vector: first_poison(vector) or int(decide(lanes(vector)))


@pure_meaning
def extended(op: spirv.IAddCarry | spirv.ISubBorrow | spirv.SMulExtended | spirv.UMulExtended) -> Callable[..., Datum]:
    """Gives the low half, then the high half, the carry or the borrow."""
    element = op.lhs.type.scalar
    assert isinstance(element, IntegerType)
    view = (signed_view if isinstance(op, spirv.SMulExtended) else unsigned_view)(element)

    def halves(lhs: Datum, rhs: Datum) -> tuple[Datum, Datum]:
        if poison := first_poison(lhs, rhs):
            return poison, poison
        if isinstance(op, spirv.ISubBorrow):
            return wrap(lhs - rhs, element), int(view(lhs) < view(rhs))
        whole = view(lhs) + view(rhs) if isinstance(op, spirv.IAddCarry) else view(lhs) * view(rhs)
        return wrap(whole, element), wrap(whole >> element.bit_width, element)

    def compute(lhs: Datum, rhs: Datum) -> Datum:
        low, high = zip(*map(halves, lanes(lhs), lanes(rhs)), strict=True)
        return assembled(op, op.result.type, iter(low + high))

    return compute
