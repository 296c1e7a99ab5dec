"""Fences, and the exchange that compares first."""

from pyopt.dialects.llvm.attributes import Ordering
from pyopt.dialects.llvm.constants import LlvmOp
from pyopt.dialects.llvm.metadata import Aliasing
from pyopt.dialects.llvm.types import Pointer, StructType
from pyopt.ir.constraints import SignlessInteger
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.traits import Derived, SameTypes
from pyopt.ir.types import i1
from pyopt.syntax.kinds import I64Kind, StringKind, UnitKind

_WithFlag = Derived("result", "value", lambda type: StructType((type, i1)), "the result is the old value and a flag")


class CmpXchg(Aliasing, name="llvm.cmpxchg", traits=(SameTypes("value", "expected"), _WithFlag)):
    """Stores a value if memory holds the expected one, in a single step. It gives the old one and whether it did."""

    address = operand(Pointer)
    expected = operand(SignlessInteger | Pointer)
    value = operand(SignlessInteger | Pointer)
    success_ordering = attribute(Ordering)
    failure_ordering = attribute(Ordering)
    syncscope = optional_attribute(StringKind)
    alignment = optional_attribute(I64Kind)
    weak = optional_attribute(UnitKind, default=False)
    is_volatile = optional_attribute(UnitKind, "volatile_", default=False)
    result = result()
    syntax = """
        (`weak` $weak^)? (`volatile` $is_volatile^)? $address `,` $expected `,` $value
        (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering attr-dict
        `:` type($address) `,` type($value)
    """

    def verify(self) -> None:
        if {self.success_ordering, self.failure_ordering} & {"not_atomic", "unordered"}:
            raise self.error("ordering must be at least 'monotonic'")
        if self.failure_ordering in ("release", "acq_rel"):
            raise self.error("failure ordering cannot be 'release' or 'acq_rel'")


class Fence(LlvmOp, name="llvm.fence"):
    """Orders the accesses before it and after it."""

    ordering = attribute(Ordering)
    syncscope = optional_attribute(StringKind)
    syntax = "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict"

    def verify(self) -> None:
        if self.ordering in ("not_atomic", "unordered", "monotonic"):
            raise self.error("can be given only acquire, release, acq_rel, and seq_cst orderings")
