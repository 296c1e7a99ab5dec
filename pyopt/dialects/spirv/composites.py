"""Building vectors, arrays and structs, and taking them apart."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.spirv.base import Composite, I32ListKind, Integer, Scalar, SpirvOp, SpirvValue, Vector
from pyopt.dialects.spirv.types import ArrayType, CooperativeMatrixType, MatrixType, StructType, lane_count, member_type
from pyopt.editions import Change
from pyopt.ir.attributes import ArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, SameTypes, element_of
from pyopt.ir.types import Type, i32
from pyopt.support.diagnostics import plural
from pyopt.support.memo import memoized
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

CONSTITUENT_TYPES = Change("2022-08-05", "the types of the constituents of a SPIR-V composite")
SHUFFLE_TYPES_LAST = Change("2023-11-27", "the types of spirv.VectorShuffle after both operands")

UNDEFINED_LANE = -1


@memoized
def _integers(key: str, values: tuple[int, ...]) -> DictAttr:
    """The attributes of an op that has only this one. Lowerings build a great many such ops."""
    return DictAttr(((key, ArrayAttr(tuple([IntegerAttr(value, i32) for value in values]))),))


def _selected_type(op: Op, composite: Type, indices: Sequence[int]) -> Type:
    if not indices:
        raise op.error("expected at least one index")
    try:
        for position in indices:
            composite = member_type(composite, position)
    except ValueError as reason:
        raise op.error(str(reason)) from None
    return composite


def _has_members(composite: Type, types: Sequence[Type]) -> bool:
    match composite:
        case VectorType():
            same_element = all(type.scalar is composite.element for type in types)
            return same_element and sum(map(lane_count, types)) == composite.element_count
        case StructType():
            return tuple(types) == composite.members
        case ArrayType() | MatrixType():
            return len(types) == composite.count and all(type is composite.element for type in types)
    return isinstance(composite, CooperativeMatrixType) and tuple(types) == (composite.element,)


class CompositeConstruct(SpirvOp, name="spirv.CompositeConstruct", traits=(Pure,)):
    """Builds a composite from its members. A vector may also be joined from shorter ones."""

    constituents = variadic_operand(SpirvValue)
    result = result(Composite)
    syntax = "$constituents attr-dict `:` `(` type($constituents) `)` `->` type($result)"
    older_syntax = {CONSTITUENT_TYPES: "custom<members>($constituents, type($constituents), type($result))"}

    @staticmethod
    def read_members(reader: Reader) -> tuple[list[Use], list[Type], Type]:
        uses, composite = reader.read_uses(), reader.read_colon_type()
        return uses, reader.nested(lambda _: [member_type(composite, at) for at in range(len(uses))]), composite

    def write_members(self, printer: Printer) -> str:
        return f"{printer.names(self.constituents)} : {self.result.type.text}"

    def verify(self) -> None:
        if not _has_members(self.result.type, self.operand_types):
            listed = ", ".join(map(str, self.operand_types))
            raise self.error(f"can't build '{self.result.type}' from operands of the types ({listed})")


class CompositeExtract(SpirvOp, name="spirv.CompositeExtract", traits=(Pure,)):
    """A member of a composite, or a member of that, and so on."""

    composite = operand(Composite)
    indices = attribute(I32ListKind)
    result = result(SpirvValue)
    syntax = "$composite `` $indices `:` type($composite)"

    @classmethod
    def lane(cls, vector: Value, position: int) -> Self:
        return cls.create((vector,), (vector.type.scalar,), _integers("indices", (position,)))

    def infer_result_types(self) -> Sequence[Type]:
        return [_selected_type(self, self.composite.type, self.indices)]


class CompositeInsert(SpirvOp, name="spirv.CompositeInsert", traits=(Pure, SameTypes("composite", "result"))):
    """A copy of a composite with one member replaced."""

    value = operand(SpirvValue)
    composite = operand(Composite)
    indices = attribute(I32ListKind)
    result = result(Composite)
    syntax = "$value `,` $composite `` $indices `:` type($value) `into` type($composite)"

    @classmethod
    def lane(cls, value: Value, vector: Value, position: int) -> Self:
        return cls.create((value, vector), (vector.type,), _integers("indices", (position,)))

    def verify(self) -> None:
        expected = _selected_type(self, self.composite.type, self.indices)
        if self.value.type is not expected:
            raise self.error(f"object operand type should be '{expected}', but found '{self.value.type}'")


class VectorExtractDynamic(SpirvOp, name="spirv.VectorExtractDynamic", traits=(Pure, element_of("result", "vector"))):
    """The lane at a position known only at run time."""

    vector = operand(Vector)
    index = operand(Integer)
    result = result(Scalar)
    syntax = "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"


class VectorInsertDynamic(
    SpirvOp,
    name="spirv.VectorInsertDynamic",
    traits=(Pure, element_of("value", "vector"), SameTypes("vector", "result")),
):
    """A copy of a vector with the lane at a run-time position replaced."""

    vector = operand(Vector)
    value = operand(Scalar)
    index = operand(Integer)
    result = result(Vector)
    syntax = "$value `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"


class VectorShuffle(SpirvOp, name="spirv.VectorShuffle", traits=(Pure,)):
    """Picks lanes from two vectors, where those of `rhs` are numbered after those of `lhs`."""

    lhs = operand(Vector)
    rhs = operand(Vector)
    components = attribute(I32ListKind)
    result = result(Vector)
    syntax = "attr-dict $components $lhs `,` $rhs `:` type($lhs) `,` type($rhs) `->` type($result)"
    older_syntax = {
        SHUFFLE_TYPES_LAST: "attr-dict $components $lhs `:` type($lhs) `,` $rhs `:` type($rhs) `->` type($result)"
    }

    @classmethod
    def of(cls, lhs: Value, rhs: Value, components: tuple[int, ...], type: Type) -> Self:
        return cls.create((lhs, rhs), (type,), _integers("components", components))

    def verify(self) -> None:
        lhs, rhs, picked = self.lhs.type, self.rhs.type, self.result.type
        if not lhs.element is rhs.element is picked.element:
            raise self.error("failed to verify that both vectors and the result have the same element type")
        if picked.element_count != len(self.components):
            raise self.error(f"has {plural(len(self.components), 'component')}, but the result is '{picked}'")
        available = lhs.element_count + rhs.element_count
        for component in self.components:
            if not UNDEFINED_LANE <= component < available:
                raise self.error(f"component selector {component} out of range: expected -1, or 0 to {available - 1}")
