"""A transform op, a set of patterns and a pass, as a plug-in defines them."""

import pyopt
from pyopt import declare, schedule
from pyopt.dialects import arith, scf


class Unroll(schedule.InPlace, name="transform.my.unroll"):
    factor = declare.attribute(declare.I64Kind, default=2)


@schedule.action
def unroll(op: Unroll, target: scf.For) -> None:
    schedule.unroll(target, op.factor)


class Doubling(schedule.PatternSetOp, name="transform.apply_patterns.my.doubling"):
    pass


def sum_with_itself(op: arith.AddI, rewriter: pyopt.Rewriter):
    return arith.MulI(op.lhs, rewriter.constant(2, op.result.type)) if op.lhs is op.rhs else None


@schedule.pattern_set
def doubling(op: Doubling):
    return [sum_with_itself]


@pyopt.define_pass
def stamp(op: pyopt.Op, *, text: str = "") -> None:
    op.set_attribute("stamp", pyopt.StringAttr(text))
