"""A plug-in says how to make, compare and lower the values of its types."""

import textwrap

from support.commands import printed_by

PRELUDE = """
from fractions import Fraction

import pyopt
from pyopt import declare
from pyopt.checking import QUICK, compare_modules

class Silent(declare.DialectType, name="my.silent"):
    pass

class Quarters(declare.DialectType, name="my.quarters"):
    def make_value(self, draw): return Fraction(draw(pyopt.i8), 4)
    def same_values(self, old, new): return old == new
    def lower_value(self, value, type): return int(4 * value)
    def raise_value(self, lowered, type): return Fraction(lowered, 4)

class Rough(declare.DialectType, name="my.rough"):
    def make_value(self, draw): return Fraction(draw(pyopt.i8))
    def same_values(self, old, new): return abs(old - new) <= 1

class Add(pyopt.Op, name="my.add", traits=(declare.Pure, declare.SameType, declare.Elementwise)):
    value = declare.operand()
    amount = declare.attribute(declare.I64Kind)
    result = declare.result()
    syntax = "$value `,` $amount attr-dict `:` type($result)"

@declare.meaning
def add(op: Add, value): return value + op.amount

def function(type, body):
    return f"func.func @f(%x: {type}) -> {type} {{ {body} return %r : {type} }}"

def adding(type, amount):
    return function(type, f"%r = my.add %x, {amount} : {type}")

def check(before, after):
    verdict = compare_modules(pyopt.parse(before).op, pyopt.parse(after).op, effort=QUICK)["@f"]
    print(verdict.outcome, *verdict.reasons[-1:], sep=": ")
"""


def verdicts_of(code, folder):
    return printed_by(PRELUDE + textwrap.dedent(code), folder).splitlines()


def test_values_are_made_and_compared_as_the_type_says(tmp_path):
    exact, in_tensor, near, far, silent = verdicts_of(
        """
        for type, amount in [("!my.quarters", 2), ("tensor<2x!my.quarters>", 2), ("!my.rough", 2), ("!my.rough", 3)]:
            check(adding(type, 1), adding(type, amount))
        check(adding("!my.silent", 1), adding("!my.silent", 2))
        """,
        tmp_path,
    )
    assert exact.startswith("different: result 0 was Fraction(")
    assert [it.partition(":")[0] for it in (in_tensor, near, far)] == ["different", "same", "different"]
    assert silent.startswith("not checked") and "no method 'make_value'" in silent


def test_a_lowered_signature_and_a_cast_carry_the_value(tmp_path):
    right, wrong, through_casts, unrelated = verdicts_of(
        """
        def lowered(amount, x="%x", r="%r"):
            return f"%n = arith.constant {amount} : i16 {r} = arith.addi {x}, %n : i16"

        original = adding("!my.quarters", 1)
        check(original, function("i16", lowered(4)))
        check(original, function("i16", lowered(1)))
        check(original, function("!my.quarters", f'''
            %y = builtin.unrealized_conversion_cast %x : !my.quarters to i16
            {lowered(4, "%y", "%z")}
            %r = builtin.unrealized_conversion_cast %z : i16 to !my.quarters'''))
        check(adding("!my.rough", 1), function("i16", lowered(1)))
        """,
        tmp_path,
    )
    assert (right, through_casts) == ("same", "same")
    assert wrong.startswith("different")
    assert unrelated.startswith("not checked") and "needs 'lower_value' and 'raise_value'" in unrelated
