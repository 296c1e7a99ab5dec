"""The ops that compute. Most are an op of arith or math under another name."""

from collections.abc import Callable
from functools import reduce

import z3

from pyopt.dialects import arith, spirv
from pyopt.interpreter.counterparts import twin
from pyopt.interpreter.dialects.spirv.arithmetic import counterpart
from pyopt.interpreter.encodings.arith.integers import PREDICATES, high_half
from pyopt.interpreter.encodings.math import bits_of, zeros_before_a_one
from pyopt.interpreter.symbolic.elementwise import Computed, compute, elementwise, formula, like
from pyopt.interpreter.symbolic.floats import Float, as_float, float_constant, is_nan, ordinal
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, lane_by_lane, lanes_in, regrouped, width_of
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, encoding
from pyopt.interpreter.symbolic.terms import FALSE, Bits, Condition, any_of, as_bit, joined, resized
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType

_DECORATIONS = ("no_contraction", "no_signed_wrap", "no_unsigned_wrap")  # those that the encodings allow for


def _is_outside_domain(op: Op, *operands: Bits) -> Condition:
    """Whether GLSL.std.450 gives no result."""
    type = op.operands[0].type

    def holds(relation: Callable[[Float, Float], Condition], bound: float, position: int = 0) -> Condition:
        return relation(as_float(operands[position], type), float_constant(bound, type))

    match op:
        case spirv.GLLog() | spirv.GLLog2() | spirv.GLInverseSqrt():
            return holds(z3.fpLEQ, 0)
        case spirv.GLAsin() | spirv.GLAcos():
            return z3.Or(holds(z3.fpLT, -1), holds(z3.fpGT, 1))
        case spirv.GLSqrt():
            return holds(z3.fpLT, 0)
        case spirv.GLAcosh():
            return holds(z3.fpLT, 1)
        case spirv.GLAtanh():
            return z3.Or(holds(z3.fpLEQ, -1), holds(z3.fpGEQ, 1))
        case spirv.GLPow():
            return z3.Or(holds(z3.fpLT, 0), z3.And(holds(z3.fpEQ, 0), holds(z3.fpLEQ, 0, position=1)))
        case spirv.GLRound():
            raise NoEncoding("has no encoding")
    return FALSE


def _lane_by_lane(op: Op, frame: Frame) -> Symbolic:
    if not (found := counterpart(op)):
        raise NoEncoding("has no encoding")
    if others := [key for key in op.attributes.to_dict() if key not in (*_DECORATIONS, *op.declaration.attribute_keys)]:
        raise NoEncoding(f"has no encoding with '{others[0]}'")
    return elementwise(op, frame, lambda op, *bits: compute(found, *bits).also_poison_if(_is_outside_domain(op, *bits)))


declare_encoding(_lane_by_lane, "spirv")


@formula
def extreme(op: spirv.GLFMax | spirv.GLFMin, lhs: Bits, rhs: Bits) -> Computed:
    type = op.result.type
    prefers_rhs = ordinal(lhs) < ordinal(rhs) if isinstance(op, spirv.GLFMax) else ordinal(lhs) > ordinal(rhs)
    return Computed(z3.If(prefers_rhs, rhs, lhs), z3.Or(is_nan(lhs, type), is_nan(rhs, type)))


@formula
def negation(op: spirv.SNegate, value: Bits) -> Computed:
    return Computed(-value, value == 1 << value.size() - 1 if "no_signed_wrap" in op.attributes else FALSE)


@formula
def complement(op: spirv.Not | spirv.LogicalNot, value: Bits) -> Bits:
    return ~value


@formula
def modulo(op: spirv.SMod, lhs: Bits, rhs: Bits) -> Computed:
    return compute(twin(op, arith.FloorDivSI), lhs, rhs)._replace(bits=lhs % rhs)


@formula
def reverse(op: spirv.BitReverse, value: Bits) -> Bits:
    return joined(bits_of(value)[::-1])


@formula
def highest_bit(op: spirv.GLFindUMsb, value: Bits) -> Bits:
    return value.size() - 1 - zeros_before_a_one(bits_of(value)[::-1])


@formula
def clamp(op: spirv.GLSClamp | spirv.GLUClamp, value: Bits, lower: Bits, upper: Bits) -> Computed:
    is_less = PREDICATES["slt" if isinstance(op, spirv.GLSClamp) else "ult"]
    return Computed(
        z3.If(is_less(value, lower), lower, z3.If(is_less(upper, value), upper, value)), is_less(upper, lower)
    )


@encoding
def extended(
    op: spirv.IAddCarry | spirv.ISubBorrow | spirv.SMulExtended | spirv.UMulExtended, frame: Frame
) -> Symbolic:
    """Gives the low half, then the high half, the carry or the borrow."""

    def halves(lhs: Bits, rhs: Bits) -> tuple[Bits, Bits]:
        if isinstance(op, spirv.SMulExtended | spirv.UMulExtended):
            return lhs * rhs, high_half(lhs, rhs, isinstance(op, spirv.SMulExtended))
        low, wraps = (
            (lhs + rhs, z3.ULT(lhs + rhs, lhs)) if isinstance(op, spirv.IAddCarry) else (lhs - rhs, z3.ULT(lhs, rhs))
        )
        return low, resized(as_bit(wraps), lhs.size(), is_signed=False)

    def pair(lhs: Lane, rhs: Lane) -> tuple[Lane, ...]:
        return tuple(Lane(half, any_of(lhs.poison, rhs.poison)) for half in halves(lhs.bits, rhs.bits))

    return lane_by_lane(pair, *frame.all(op.operands), results=2)


@encoding
def vote(op: spirv.AllLanes | spirv.AnyLane, frame: Frame) -> Symbolic:
    type = op.result.type
    combine = like(frame, arith.AndI if isinstance(op, spirv.AllLanes) else arith.OrI, type, type, result=type)
    return reduce(combine, lanes_in(frame[op.operands[0]]))


@encoding
def dot(op: spirv.Dot, frame: Frame) -> Symbolic:
    """SPIR-V leaves the order of the sum open."""
    type = op.result.type
    products = like(frame, arith.MulF, type, type, result=type)(frame[op.lhs], frame[op.rhs])
    return reduce(like(frame, arith.AddF, type, type, result=type, fastmath=frozenset(["reassoc"])), lanes_in(products))


@encoding
def integer_dot(
    op: spirv.SDot | spirv.UDot | spirv.SUDot | spirv.SDotAccSat | spirv.UDotAccSat | spirv.SUDotAccSat, frame: Frame
) -> Lane:
    """The sum of the products wraps. Adding it to an accumulator saturates."""
    width, is_signed = width_of(op.result.type), not isinstance(op, spirv.UDot | spirv.UDotAccSat)
    lhs, rhs, *accumulator = frame.all(op.operands)
    factors = [lanes_in(it) if isinstance(op.lhs.type, VectorType) else regrouped([it], 8) for it in (lhs, rhs)]
    wide = max(width, 2 * factors[0][0].bits.size() + len(factors[0]).bit_length()) + 2 if accumulator else width
    total = sum(
        resized(left.bits, wide, is_signed) * resized(right.bits, wide, isinstance(op, spirv.SDot | spirv.SDotAccSat))
        for left, right in zip(*factors, strict=True)
    )
    poison = any_of(*(lane.poison for lane in lanes_in((lhs, rhs, *accumulator))))
    if not accumulator:
        return Lane(total, poison)
    least, most = (-1 << width - 1, (1 << width - 1) - 1) if is_signed else (0, (1 << width) - 1)
    exact = total + resized(accumulator[0].bits, wide, is_signed)
    saturated = z3.If(exact < least, least, z3.If(exact > most, most, exact))
    return Lane(resized(saturated, width), any_of(poison, total < least, total > most))
