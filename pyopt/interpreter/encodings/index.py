"""The ops of the index dialect, with an index of 64 bits."""

from pyopt.dialects import arith, index
from pyopt.interpreter.counterparts import twin
from pyopt.interpreter.symbolic.elementwise import Computed, compute, formula
from pyopt.interpreter.symbolic.frames import as_its_meaning
from pyopt.interpreter.symbolic.lanes import width_of
from pyopt.interpreter.symbolic.table import declare_encoding
from pyopt.interpreter.symbolic.terms import Bits, resized

declare_encoding(as_its_meaning, index.Constant, index.BoolConstant, index.SizeOf)


@formula
def arithmetic(op: index.Binary, lhs: Bits, rhs: Bits) -> Computed:
    return compute(twin(op, op.counterpart), lhs, rhs)


@formula
def comparison(op: index.Cmp, lhs: Bits, rhs: Bits) -> Computed:
    return compute(twin(op, arith.CmpI, predicate=op.predicate), lhs, rhs)


@formula
def cast(op: index.Cast, value: Bits) -> Bits:
    return resized(value, width_of(op.result.type), isinstance(op, index.CastS))
