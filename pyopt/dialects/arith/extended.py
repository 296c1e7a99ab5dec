"""Integer arithmetic that also gives the bits that don't fit in the type."""

from collections.abc import Sequence

from pyopt.ir.constraints import BoolLike, IntegerLike
from pyopt.ir.fields import operand, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Commutative, Derived, Elementwise, Pure, SameType, SameTypes
from pyopt.ir.types import i1


class Extended(Op, traits=(Pure, Elementwise, Commutative)):
    lhs = operand(IntegerLike)
    rhs = operand(IntegerLike)

    def result_names(self) -> Sequence[str]:
        return [field.name for field in self.declaration.results]


_Carries = Derived("overflow", "sum", lambda type: type.with_element(i1), "the overflow is i1 in the sum's shape")


class AddUIExtended(Extended, name="arith.addui_extended", traits=(SameTypes("lhs", "rhs", "sum"), _Carries)):
    """Adds unsigned integers, and says whether the sum wrapped around."""

    sum = result(IntegerLike)
    overflow = result(BoolLike)
    syntax = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"


class ExtendedProduct(Extended, traits=(SameType,)):
    low = result(IntegerLike)
    high = result(IntegerLike)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class MulSIExtended(ExtendedProduct, name="arith.mulsi_extended"):
    """Multiplies signed integers, giving both halves of the product."""


class MulUIExtended(ExtendedProduct, name="arith.mului_extended"):
    """Multiplies unsigned integers, giving both halves of the product."""
