"""Arithmetic, comparisons, conversions and reductions, most of them borrowed from arith and math."""

from functools import reduce

import z3

from pyopt.dialects import arith, llvm, math
from pyopt.interpreter.counterparts import twin
from pyopt.interpreter.dialects.llvm.arithmetic import counterpart
from pyopt.interpreter.dialects.llvm.vectors import COMBINERS
from pyopt.interpreter.symbolic.elementwise import Computed, compute, elementwise, formula, like
from pyopt.interpreter.symbolic.floats import as_float, is_infinite, is_nan, is_zero, sign
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, lane_by_lane, lanes_in, width_of
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, encoding
from pyopt.interpreter.symbolic.terms import FALSE, Bits, Condition, any_of, as_bit, resized
from pyopt.ir.interfaces.flags import flags_of
from pyopt.ir.operation import Op

_WITH_OVERFLOW: dict[str, type[Op]] = {"add": arith.AddI, "sub": arith.SubI, "mul": arith.MulI}


def _arithmetic(op: Op, frame: Frame) -> Symbolic:
    if not (found := counterpart(op)):
        raise NoEncoding("has no encoding")
    return elementwise(op, frame, lambda op, *bits: compute(found, *bits).also_poison_if(_breaks_own_flag(op, *bits)))


declare_encoding(_arithmetic, "llvm")


def _breaks_own_flag(op: Op, value: Bits, *others: Bits) -> Condition:
    """The promises that arith lacks."""
    match op:
        case llvm.Or(disjoint=True):
            return value & others[0] != 0
        case llvm.UnsignedCast(non_negative=True):
            return value < 0
        case llvm.CountZeros(is_zero_poison=True):
            return value == 0
        case llvm.Abs(is_int_min_poison=True):
            return value == 1 << value.size() - 1
    return FALSE


@formula
def compare_integers(op: llvm.ICmp, lhs: Bits, rhs: Bits) -> Computed:
    return compute(twin(op, arith.CmpI, predicate=op.predicate), lhs, rhs)


@formula
def compare_floats(op: llvm.FCmp, lhs: Bits, rhs: Bits) -> Computed:
    return compute(twin(op, arith.CmpF, predicate=op.predicate.removeprefix("_"), fastmath=op.fastmath), lhs, rhs)


@formula
def is_in_class(op: llvm.IsFPClass, value: Bits) -> Bits:
    type, masks = op.source.type, llvm.FLOAT_CLASSES
    if op.classes & masks["nan"] not in (0, masks["nan"]):
        raise NoEncoding("has no encoding for one kind of NaN alone")
    tests = {
        "infinite": is_infinite(value, type),
        "normal": z3.fpIsNormal(as_float(value, type)),
        "subnormal": z3.fpIsSubnormal(as_float(value, type)),
        "zero": is_zero(value),
    }
    chosen = [is_nan(value, type)] if op.classes & masks["nan"] else []
    for name, is_of_class in tests.items():
        negative = masks[name] & -masks[name]
        signs = [bit for bit, mask in enumerate((masks[name] - negative, negative)) if op.classes & mask]
        chosen += [z3.And(is_of_class, sign(value) == bit) for bit in signs]
    return resized(as_bit(any_of(*chosen)), width_of(op.result.type.scalar), is_signed=False)


@encoding
def with_overflow(op: llvm.WithOverflow, frame: Frame) -> tuple[Symbolic, Symbolic]:
    name = op.name.split(".")[2]
    promised = twin(op, _WITH_OVERFLOW[name[1:]], (), op.lhs.type, overflow=frozenset([f"n{name[0]}w"]))

    def pair(lhs: Lane, rhs: Lane) -> tuple[Lane, Lane]:
        computed, poison = compute(promised, lhs.bits, rhs.bits), any_of(lhs.poison, rhs.poison)
        return Lane(computed.bits, poison), Lane(as_bit(computed.poison), poison)

    results: tuple[Symbolic, Symbolic] = lane_by_lane(pair, *frame.all(op.operands), results=2)
    return results


@encoding
def sine_and_cosine(op: llvm.SinCos, frame: Frame) -> tuple[Symbolic, ...]:
    type = op.source.type
    return tuple(
        like(frame, kind, type, result=type, **flags_of(op))(frame[op.source]) for kind in (math.Sin, math.Cos)
    )


@encoding
def reduction(op: llvm.IntegerReduce | llvm.FloatReduce | llvm.OrderedReduce, frame: Frame) -> Symbolic:
    type = op.result.type
    combine = like(frame, COMBINERS[op.combiner], type, type, result=type, **flags_of(op))
    return reduce(combine, lanes_in(tuple(frame.all(op.operands))))
