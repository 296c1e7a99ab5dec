"""Functions of integers."""

from pyopt.dialects.arith import IntegerBinary
from pyopt.ir.constraints import IntegerLike
from pyopt.ir.fields import operand, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, NoEffects, Pure, SameType


class IntegerUnary(Op, traits=(Pure, Elementwise, SameType)):
    source = operand(IntegerLike)
    result = result(IntegerLike)
    syntax = "$source attr-dict `:` type($result)"


class AbsI(IntegerUnary, name="math.absi"):
    """The magnitude of a signed integer. The least one stays as it is."""


class Ctlz(IntegerUnary, name="math.ctlz"):
    """Counts the zeros above the highest set bit."""


class Cttz(IntegerUnary, name="math.cttz"):
    """Counts the zeros below the lowest set bit."""


class CtPop(IntegerUnary, name="math.ctpop"):
    """Counts the set bits."""


class IPowI(IntegerBinary, name="math.ipowi", traits=(NoEffects,)):
    """Raises a signed integer to the power of another, rounding toward zero."""
