"""Reading and replacing the members of structs and arrays, and the lanes of vectors."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import Aggregate, ArrayType, LlvmValue, LlvmVector, StructType
from pyopt.editions.history import DENSE_ARRAYS
from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, IntegerAttr
from pyopt.ir.constraints import SignlessInteger
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, SameTypes, element_of
from pyopt.ir.types import Type, i32, i64
from pyopt.syntax.attributes.constraints import IntegersKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.reader import Reader


class NarrowPosition(tuple[int, ...]):
    """A position that older text writes as `[0 : i32]`."""

    __slots__ = ()


class _IndicesKind(IntegersKind):
    """Integers that were a list of attributes once, each with a type of its own."""

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DenseArrayAttr) and attribute.element in (self.element, i32)

    def encode(self, value: tuple[int, ...]) -> Attribute:
        return DenseArrayAttr(tuple(value), i32 if isinstance(value, NarrowPosition) else self.element)

    def read(self, parser: Parser) -> DenseArrayAttr:
        start = parser.pos
        indices = self.upgrade(written := parser.read_attribute())
        if not isinstance(indices, DenseArrayAttr):
            raise parser.error("expected a list of integers", start)
        if ":" in written.text:
            parser.saw(DENSE_ARRAYS, False, start)
        return indices

    def upgrade(self, old: Attribute) -> Attribute | None:
        indices = super().upgrade(old)
        is_narrow = isinstance(old, ArrayAttr) and any(item.text.endswith("i32") for item in old.items)
        return indices.replace(element=i32) if indices and is_narrow else indices

    def downgrade(self, array: Any) -> Attribute:
        return ArrayAttr(tuple(IntegerAttr(value, array.element) for value in array.values))


_Position, _Mask = _IndicesKind(i64), _IndicesKind(i32)


def _spell_indices(op: Op, key: str, printer: Printer) -> str:
    indices = op.attributes.get(key)
    assert isinstance(indices, DenseArrayAttr)
    return _Position.spell(indices) if printer.edition.has(DENSE_ARRAYS) else _Position.downgrade(indices).text


def member_type(aggregate: Type, position: Sequence[int]) -> Type:
    """The type at a position in nested structs and arrays. Raises `ValueError` if there is none."""
    for step in position:
        match aggregate:
            case ArrayType(size=size, element=element) if 0 <= step < size:
                aggregate = element
            case StructType(members=tuple(members)) if 0 <= step < len(members):
                aggregate = members[step]
            case ArrayType() | StructType():
                raise ValueError(f"position out of bounds: {step}")
            case _:
                raise ValueError(f"expected a struct or an array, but got '{aggregate}'")
    return aggregate


class MemberOp(LlvmOp, traits=(Pure,)):
    container = operand(Aggregate)
    position = attribute(_Position)

    @property
    def member_type(self) -> Type:
        try:
            return member_type(self.container.type, self.position)
        except ValueError as reason:
            raise self.error(str(reason)) from None

    def write_position(self, printer: Printer) -> str:
        return _spell_indices(self, "position", printer)


class ExtractValue(MemberOp, name="llvm.extractvalue"):
    """A member of a struct or array."""

    result = result(LlvmValue)
    syntax = "$container `` $position attr-dict `:` type($container)"

    def infer_result_types(self) -> Sequence[Type]:
        return [self.member_type]

    def verify(self) -> None:
        if self.result.type is not self.member_type:
            raise self.error(f"extracting from '{self.container.type}' should produce '{self.member_type}'")

    def write(self, printer: Printer) -> str:
        head = f" {printer.name(self.container)}{self.write_position(printer)}"
        return f"{head}{printer.attributes(self, ['position'])} : {self.container.type.text} "


class InsertValue(MemberOp, name="llvm.insertvalue", traits=(SameTypes("container", "result"),)):
    """A struct or array with one member replaced."""

    value = operand(LlvmValue)
    result = result(Aggregate)

    def verify(self) -> None:
        if self.value.type is not self.member_type:
            raise self.error(f"cannot insert '{self.value.type}' into '{self.container.type}'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        value = reader.read_use()
        reader.expect(",")
        container, start, position = reader.read_use(), reader.pos, _Position.read(reader)
        attributes, type = reader.accept_attributes().set("position", position), reader.read_colon_type()
        try:
            member = member_type(type, position.values)
        except ValueError as reason:
            raise reader.error(str(reason), start) from None
        return cls(reader.resolve(container, type), reader.resolve(value, member), attributes=attributes)

    def write(self, printer: Printer) -> str:
        head = f" {printer.names([self.value, self.container])}{self.write_position(printer)}"
        return f"{head}{printer.attributes(self, ['position'])} : {self.container.type.text} "


class ExtractElement(LlvmOp, name="llvm.extractelement", traits=(Pure, element_of("result", "vector"))):
    """A lane of a vector."""

    vector = operand(LlvmVector)
    position = operand(SignlessInteger)
    result = result(LlvmValue)
    syntax = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


class InsertElement(
    LlvmOp, name="llvm.insertelement", traits=(Pure, SameTypes("vector", "result"), element_of("value", "vector"))
):
    """A vector with one lane replaced."""

    vector = operand(LlvmVector)
    value = operand(LlvmValue)
    position = operand(SignlessInteger)
    result = result(LlvmVector)
    syntax = "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


class ShuffleVector(LlvmOp, name="llvm.shufflevector", traits=(Pure, SameTypes("first", "second"))):
    """Picks lanes from two vectors, numbered through both. The lane -1 is poison."""

    first = operand(LlvmVector)
    second = operand(LlvmVector)
    mask = attribute(_Mask)
    result = result(LlvmVector)
    syntax = "$first `,` $second $mask attr-dict `:` type($first) (`,` type($second)^)?"

    def infer_result_types(self) -> Sequence[Type]:
        if not self.mask:
            raise self.error("needs at least one lane in its mask")
        return [VectorType((len(self.mask),), self.first.type.element, self.first.type.scalable)]

    def verify(self) -> None:
        if self.result.type is not self.infer_result_types()[0]:
            raise self.error("the result must have one lane for each entry of the mask")

    def write(self, printer: Printer) -> str:
        head = f" {printer.names(self.operands)} {_spell_indices(self, 'mask', printer)}"
        types = f"{self.first.type.text} " if printer.edition.has(DENSE_ARRAYS) else printer.types(self.operands)
        return f"{head}{printer.attributes(self, ['mask'])} : {types}"
