"""A first dialect. Try: pyopt --load examples/poly.py examples/poly.mlir --lower-poly"""

import pyopt
from pyopt import declare
from pyopt.dialects import arith, func


class Eval(pyopt.Op, name="poly.eval", traits=(declare.Pure, declare.Elementwise, declare.SameType)):
    """Evaluates a polynomial, whose coefficients start with the constant one."""

    point = declare.operand(declare.IntegerLike)
    coefficients = declare.attribute(declare.I64ArrayKind)
    result = declare.result(declare.IntegerLike)
    syntax = "$coefficients `at` $point attr-dict `:` type($result)"

    def verify(self) -> None:
        if not self.coefficients:
            raise self.error("needs at least one coefficient")


@declare.meaning
def evaluate(op: Eval, point: int) -> int:
    return sum(coefficient * point**power for power, coefficient in enumerate(op.coefficients))


@declare.fold
def at_constant_point(op: Eval) -> int | None:
    point = pyopt.number_of(op.point)
    return evaluate(op, point) if isinstance(point, int) else None


def horner(op: Eval, rewriter: pyopt.Rewriter) -> pyopt.Value:
    highest, *others = reversed(op.coefficients)
    total = rewriter.constant(highest, op.result.type)
    for coefficient in others:
        product = rewriter.value(arith.MulI(total, op.point))
        total = rewriter.value(arith.AddI(product, rewriter.constant(coefficient, op.result.type)))
    return total


@pyopt.define_pass
def lower_poly(function: func.Func) -> None:
    """Turns each poly.eval into products and sums."""
    pyopt.apply_patterns(function, horner)
