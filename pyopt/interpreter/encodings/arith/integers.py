"""Constants, selection and integer arithmetic."""

import operator
from collections.abc import Callable

import z3

from pyopt.dialects import arith
from pyopt.interpreter.symbolic.elementwise import Computed, declare_formula, formula
from pyopt.interpreter.symbolic.frames import Frame, as_its_meaning
from pyopt.interpreter.symbolic.lanes import Symbolic, selected, width_of
from pyopt.interpreter.symbolic.table import declare_encoding, encoding
from pyopt.interpreter.symbolic.terms import (
    FALSE,
    Bits,
    Condition,
    any_of,
    as_bit,
    ceiling_quotient,
    floor_quotient,
    resized,
)
from pyopt.ir.operation import Op

Binary = Callable[[Bits, Bits], Bits]

# On the solver's terms, Python's operators are the signed ones.
PREDICATES: dict[str, Callable[[Bits, Bits], Condition]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
    "ult": z3.ULT,
    "ule": z3.ULE,
    "ugt": z3.UGT,
    "uge": z3.UGE,
}
_WRAPPING: dict[type[Op], Binary] = {arith.AddI: operator.add, arith.SubI: operator.sub, arith.MulI: operator.mul}
_TOTAL: dict[type[Op], Binary] = {
    arith.AndI: operator.and_,
    arith.OrI: operator.or_,
    arith.XOrI: operator.xor,
    arith.MaxSI: lambda lhs, rhs: z3.If(lhs < rhs, rhs, lhs),
    arith.MinSI: lambda lhs, rhs: z3.If(lhs < rhs, lhs, rhs),
    arith.MaxUI: lambda lhs, rhs: z3.If(z3.ULT(lhs, rhs), rhs, lhs),
    arith.MinUI: lambda lhs, rhs: z3.If(z3.ULT(lhs, rhs), lhs, rhs),
}
_DIVISIONS: dict[type[Op], Binary] = {
    arith.DivSI: operator.truediv,
    arith.DivUI: z3.UDiv,
    arith.CeilDivSI: ceiling_quotient,
    arith.CeilDivUI: lambda lhs, rhs: z3.If(z3.URem(lhs, rhs) == 0, z3.UDiv(lhs, rhs), z3.UDiv(lhs, rhs) + 1),
    arith.FloorDivSI: floor_quotient,
    arith.RemSI: z3.SRem,
    arith.RemUI: z3.URem,
}
_SIGNEDNESS = {"nsw": True, "nuw": False}

declare_encoding(as_its_meaning, arith.Constant)
declare_formula(lambda op, lhs, rhs: _TOTAL[type(op)](lhs, rhs), *_TOTAL)


@encoding
def select(op: arith.Select, frame: Frame) -> Symbolic:
    return selected(*frame.all(op.operands))


def _promises(op: arith.Wrapping | arith.TruncI) -> list[bool]:
    """For each flag of overflow, whether it is about signed numbers."""
    return [is_signed for flag, is_signed in _SIGNEDNESS.items() if flag in op.overflow]


@formula
def wrapping(op: arith.AddI | arith.SubI | arith.MulI, lhs: Bits, rhs: Bits) -> Computed:
    compute, wide = _WRAPPING[type(op)], 2 * lhs.size() if isinstance(op, arith.MulI) else lhs.size() + 1
    result = compute(lhs, rhs)
    wraps = [
        compute(resized(lhs, wide, is_signed), resized(rhs, wide, is_signed)) != resized(result, wide, is_signed)
        for is_signed in _promises(op)
    ]
    return Computed(result, any_of(*wraps))


def _division(op: Op, lhs: Bits, rhs: Bits) -> Computed:
    undefined, inexact = rhs == 0, FALSE
    if isinstance(op, arith.DivSI | arith.CeilDivSI | arith.FloorDivSI | arith.RemSI):
        undefined = z3.Or(undefined, z3.And(lhs == 1 << lhs.size() - 1, rhs == -1))
    if isinstance(op, arith.Discarding) and op.exact:
        inexact = (z3.SRem if isinstance(op, arith.DivSI) else z3.URem)(lhs, rhs) != 0
    return Computed(_DIVISIONS[type(op)](lhs, rhs), inexact, undefined)


declare_formula(_division, *_DIVISIONS)


@formula
def shift(op: arith.ShLI | arith.ShRSI | arith.ShRUI, value: Bits, amount: Bits) -> Computed:
    """In SPIR-V, the amount may have another width."""
    width = value.size()
    too_far = z3.UGE(resized(amount, max(amount.size(), width) + 1), width)
    amount = resized(amount, width)
    if isinstance(op, arith.ShLI):
        result = value << amount
        lost = [(result >> amount if is_signed else z3.LShR(result, amount)) != value for is_signed in _promises(op)]
    else:
        result = value >> amount if isinstance(op, arith.ShRSI) else z3.LShR(value, amount)
        lost = [result << amount != value] if op.exact else []
    return Computed(result, any_of(too_far, *lost))


@formula
def comparison(op: arith.CmpI, lhs: Bits, rhs: Bits) -> Bits:
    return as_bit(PREDICATES[op.predicate](lhs, rhs))


@formula
def sum_and_carry(op: arith.AddUIExtended, lhs: Bits, rhs: Bits) -> Computed:
    return Computed((lhs + rhs, as_bit(z3.ULT(lhs + rhs, lhs))))


@formula
def whole_product(op: arith.MulSIExtended | arith.MulUIExtended, lhs: Bits, rhs: Bits) -> Computed:
    return Computed((lhs * rhs, high_half(lhs, rhs, isinstance(op, arith.MulSIExtended))))


def high_half(lhs: Bits, rhs: Bits, is_signed: bool) -> Bits:
    """Of the product."""
    width = lhs.size()
    return z3.Extract(2 * width - 1, width, resized(lhs, 2 * width, is_signed) * resized(rhs, 2 * width, is_signed))


@formula
def resize(op: arith.IntegerResize | arith.IndexConversion, value: Bits) -> Computed:
    result = resized(value, width_of(op.result.type.scalar), not isinstance(op, arith.ExtUI | arith.IndexCastUI))
    promises = _promises(op) if isinstance(op, arith.TruncI) else []
    return Computed(result, any_of(*(resized(result, value.size(), is_signed) != value for is_signed in promises)))


@formula
def bitcast(op: arith.Bitcast, value: Bits) -> Bits:
    return value
