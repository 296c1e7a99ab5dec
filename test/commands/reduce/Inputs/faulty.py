"""Passes with the faults that the reducer and the reproducers are tested on."""

import time

import pyopt
from pyopt.dialects import arith, func


@pyopt.define_pass
def divide_by_shifting(function: func.Func) -> None:
    """Wrong for negative numbers, which a shift rounds down."""
    for op in function.walk(arith.DivSI):
        if pyopt.number_of(op.rhs) == 8:
            builder = pyopt.Builder.before(op)
            op.replace_with([builder.value(arith.ShRSI(op.lhs, builder.constant(3, op.result.type)))])


@pyopt.define_pass
def trip_on_xor(function: func.Func) -> None:
    """Does some of its work before it fails."""
    for op in function.walk(arith.XOrI):
        op.replace_with([op.lhs])
        raise KeyError("xor")


@pyopt.define_pass
def hang_on_xor(function: func.Func) -> None:
    if function.walk(arith.XOrI):
        time.sleep(600)


@pyopt.define_pass
def refuse(function: func.Func) -> None:
    raise function.error("is refused")
