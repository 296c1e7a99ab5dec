"""Constants, and the undefined value."""

from collections.abc import Sequence

from pyopt.dialects.spirv.base import SpirvOp, SpirvValue
from pyopt.dialects.spirv.types import ArrayType, CooperativeMatrixType, MatrixType, StructType
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, TypedAttr
from pyopt.ir.elements import DenseAttr, SparseAttr, number_attr
from pyopt.ir.fields import attribute, result
from pyopt.ir.shaped import TensorType, VectorType
from pyopt.ir.traits import ConstantLike, Pure
from pyopt.ir.types import Type, i1
from pyopt.syntax.attributes.constraints import AnyKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Constant(SpirvOp, name="spirv.Constant", traits=(Pure, ConstantLike)):
    """A scalar, vector or array. An array is given by a list or a tensor, and its type follows."""

    value = attribute(AnyKind)
    result = result(SpirvValue)
    syntax = "custom<value>($value, type($result))"

    @staticmethod
    def of(number: float, type: Type) -> "Constant":
        """A scalar, or a vector with that value in every lane."""
        return Constant(value=number_attr(number, type), result=type)

    @staticmethod
    def read_value(reader: Reader) -> tuple[Attribute, Type]:
        value = reader.read_attribute()
        if isinstance(value, TypedAttr) and not isinstance(value.value_type, TensorType):
            return value, value.value_type
        return value, reader.read_colon_type()

    def write_value(self, printer: Printer) -> str:
        is_own_type = isinstance(self.value, TypedAttr) and self.value.value_type is self.result.type
        return self.value.text if is_own_type else f"{self.value.text} : {self.result.type.text}"

    def verify(self) -> None:
        if not _fits(self.value, self.result.type):
            raise self.error(f"result type ('{self.result.type}') does not match its value ({self.value})")

    def result_names(self) -> Sequence[str]:
        type, value = self.result.type, self.value
        if isinstance(value, IntegerAttr):
            return [value.text if type is i1 else f"cst{value.value}_{type.text}"]
        if isinstance(value, FloatAttr):
            return [f"cst_{type.text}"]
        return [f"cst_vec_{type.element_count}x{type.element.text}" if isinstance(type, VectorType) else "cst"]


def _fits(value: Attribute, type: Type) -> bool:
    match value:
        case IntegerAttr() | FloatAttr():
            return value.type is type
        case DenseAttr() if isinstance(type, CooperativeMatrixType):
            return value.is_splat and value.type.element is type.element
        case DenseAttr() | SparseAttr():
            count, element = 1, type
            while isinstance(element, ArrayType | MatrixType):
                count, element = count * element.count, element.element
            if isinstance(element, VectorType) and isinstance(type, MatrixType):
                count, element = count * element.element_count, element.element
            return value.type is type or (value.type.element is element and value.type.element_count == count > 0)
        case ArrayAttr(items=items) if isinstance(type, ArrayType):
            return len(items) == type.count and all(_fits(item, type.element) for item in items)
        case ArrayAttr(items=items) if isinstance(type, StructType):
            return len(items) == len(type.members) and all(map(_fits, items, type.members))
    return False


class Undef(SpirvOp, name="spirv.Undef", traits=(Pure,)):
    """Some value of a type; each use may see another."""

    result = result(SpirvValue)
    syntax = "attr-dict `:` type($result)"
