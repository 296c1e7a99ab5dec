"""The ops of the index dialect."""

from collections.abc import Sequence
from typing import ClassVar

from pyopt.dialects import arith
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.constraints import I1, AnyInteger, Index
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.interfaces.speculation import is_safe_divisor
from pyopt.ir.operation import Op
from pyopt.ir.traits import Commutative, ConstantLike, NoEffects, Pure
from pyopt.ir.types import i1, index
from pyopt.syntax.attributes.constraints import InstanceKind, IntegerKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

_NumberKind = InstanceKind(IntegerAttr, "integer attribute")


class IndexOp(Op):
    """It folds to the dialect's own constants."""

    constant_op = "index.constant"


class Binary(IndexOp):
    """Computes what its `counterpart` does."""

    counterpart: ClassVar[type[Op]]

    lhs = operand(Index)
    rhs = operand(Index)
    result = result(Index)
    syntax = "$lhs `,` $rhs attr-dict"


class _Total(Binary, traits=(Pure,)):
    pass


class _SignedDivision(Binary, traits=(NoEffects,)):
    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=True)


class _UnsignedDivision(Binary, traits=(NoEffects,)):
    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=False)


class Add(_Total, name="index.add", traits=(Commutative,)):
    """Adds."""

    counterpart = arith.AddI


class Sub(_Total, name="index.sub"):
    """Subtracts."""

    counterpart = arith.SubI


class Mul(_Total, name="index.mul", traits=(Commutative,)):
    """Multiplies."""

    counterpart = arith.MulI


class DivS(_SignedDivision, name="index.divs"):
    """Divides signed numbers, rounding toward zero."""

    counterpart = arith.DivSI


class DivU(_UnsignedDivision, name="index.divu"):
    """Divides unsigned numbers."""

    counterpart = arith.DivUI


class CeilDivS(_SignedDivision, name="index.ceildivs"):
    """Divides signed numbers, rounding up."""

    counterpart = arith.CeilDivSI


class CeilDivU(_UnsignedDivision, name="index.ceildivu"):
    """Divides unsigned numbers, rounding up."""

    counterpart = arith.CeilDivUI


class FloorDivS(_SignedDivision, name="index.floordivs"):
    """Divides signed numbers, rounding down."""

    counterpart = arith.FloorDivSI


class RemS(_SignedDivision, name="index.rems"):
    """The remainder of `index.divs`."""

    counterpart = arith.RemSI


class RemU(_UnsignedDivision, name="index.remu"):
    """The remainder of `index.divu`."""

    counterpart = arith.RemUI


class MaxS(_Total, name="index.maxs", traits=(Commutative,)):
    """The greater of two signed numbers."""

    counterpart = arith.MaxSI


class MaxU(_Total, name="index.maxu", traits=(Commutative,)):
    """The greater of two unsigned numbers."""

    counterpart = arith.MaxUI


class MinS(_Total, name="index.mins", traits=(Commutative,)):
    """The lesser of two signed numbers."""

    counterpart = arith.MinSI


class MinU(_Total, name="index.minu", traits=(Commutative,)):
    """The lesser of two unsigned numbers."""

    counterpart = arith.MinUI


class Shl(_Total, name="index.shl"):
    """Shifts left."""

    counterpart = arith.ShLI


class ShrS(_Total, name="index.shrs"):
    """Shifts right, repeating the sign."""

    counterpart = arith.ShRSI


class ShrU(_Total, name="index.shru"):
    """Shifts right, filling with zeros."""

    counterpart = arith.ShRUI


class And(_Total, name="index.and", traits=(Commutative,)):
    """The bits that both have."""

    counterpart = arith.AndI


class Or(_Total, name="index.or", traits=(Commutative,)):
    """The bits that either has."""

    counterpart = arith.OrI


class XOr(_Total, name="index.xor", traits=(Commutative,)):
    """The bits that just one has."""

    counterpart = arith.XOrI


class Cast(IndexOp, traits=(Pure,)):
    source = operand(AnyInteger | Index)
    result = result(AnyInteger | Index)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        if (self.source.type is index) == (self.result.type is index):
            raise self.error(f"types '{self.source.type}' and '{self.result.type}' are cast incompatible")


class CastS(Cast, name="index.casts"):
    """Converts between `index` and an integer, extending with the sign."""


class CastU(Cast, name="index.castu"):
    """Converts between `index` and an integer, extending with zeros."""


class Cmp(Op, name="index.cmp", traits=(Pure,)):
    """Compares two indices."""

    constant_op = "index.bool.constant"

    predicate = attribute(Enum("index.cmp_predicate", "eq ne slt sle sgt sge ult ule ugt uge", bracketed=False), "pred")
    lhs = operand(Index)
    rhs = operand(Index)
    result = result(I1)
    syntax = "`` $predicate `` `(` $lhs `,` $rhs `)` attr-dict"


class SizeOf(IndexOp, name="index.sizeof", traits=(Pure,)):
    """The number of bits in an index."""

    result = result(Index)
    syntax = "attr-dict"


class Constant(Op, name="index.constant", traits=(Pure, ConstantLike)):
    """An index of 64 bits, which a narrower target truncates."""

    value = attribute(_NumberKind)
    result = result(Index)
    syntax = "attr-dict custom<number>($value)"

    @staticmethod
    def read_number(reader: Reader) -> Attribute:
        return IntegerKind(index).read(reader)

    def write_number(self, printer: Printer) -> str:
        return str(self.value.value)

    def verify(self) -> None:
        if self.value.type is not index:
            raise self.error("attribute 'value' must be an index")

    def result_names(self) -> Sequence[str]:
        return [f"idx{self.value.value}"]


class BoolConstant(Op, name="index.bool.constant", traits=(Pure, ConstantLike)):
    """True or false."""

    value = attribute(_NumberKind)
    result = result(I1)
    syntax = "attr-dict $value"

    def verify(self) -> None:
        if self.value.type is not i1:
            raise self.error("attribute 'value' must be true or false")

    def result_names(self) -> Sequence[str]:
        return [self.value.text]
