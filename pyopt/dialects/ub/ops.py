"""The poison constant, and the end of a block that is never reached."""

from pyopt.ir.effects import constant_of
from pyopt.ir.fields import attribute, result
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike, Pure, Terminator
from pyopt.syntax.attributes.constraints import InstanceKind
from pyopt.syntax.attributes.dialect_values import DialectAttr


class PoisonAttr(DialectAttr, name="ub.poison"):
    """What a fold gives for a result that is poison, whatever its type."""

    constant_op = "ub.poison"


POISON = PoisonAttr()


class Poison(Op, name="ub.poison", traits=(Pure, ConstantLike)):
    """A value that spoils whatever is computed from it, and that must not decide anything."""

    value = attribute(InstanceKind(PoisonAttr, "poison attribute"), default=POISON)
    result = result()
    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"


class Unreachable(Op, name="ub.unreachable", traits=(Terminator,)):
    """Ends a block that the program must never get to."""

    syntax = "attr-dict"


def is_poison(value: Value) -> bool:
    return constant_of(value) is POISON
