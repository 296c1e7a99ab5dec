"""Stack slots, and arithmetic on pointers. A typed pointer gives the element that an opaque one leaves to the op."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.llvm.attributes import NO_FLAGS, NoWrap
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import ArrayType, Integers, Pointer, Pointers, PointerType, StructType
from pyopt.editions import Change
from pyopt.ir.constraints import SignlessInteger
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, StackAllocation
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import AnyTypeKind, I64Kind, i32_array_since
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

_GIVEN_BY_OPERAND = -(1 << 31)  # marks a gap among the static indices

RAW_INDICES = Change("2022-07-29", "the constant indices of llvm.getelementptr as a dense array")
_Indices = i32_array_since(RAW_INDICES)


class Alloca(LlvmOp, name="llvm.alloca", traits=(StackAllocation,)):
    """Reserves room for a number of elements on the stack."""

    count = operand(SignlessInteger)
    alignment = optional_attribute(I64Kind)
    elem_type = optional_attribute(AnyTypeKind)
    result = result(Pointer, "allocate")

    @classmethod
    def of(cls, count: Value, element: Type, pointer: PointerType, **fields: Any) -> Self:
        return cls(count, elem_type=None if pointer.pointee else element, result=pointer, **fields)

    def verify(self) -> None:
        if not (self.elem_type or self.result.type.pointee):
            raise self.error("requires attribute 'elem_type'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        count = reader.read_use()
        reader.expect("x")
        element, attributes = reader.read_type(), reader.accept_attributes()
        reader.expect(":", "(")
        size = reader.resolve(count, reader.read_type())
        reader.expect(")", "->")
        return cls.of(size, element, reader.read_type_of(PointerType, "a pointer type"), attributes=attributes)

    def write(self, printer: Printer) -> str:
        element = self.elem_type or self.result.type.pointee
        assert element
        head = f" {printer.name(self.count)} x {element.text}{printer.attributes(self, ['elem_type'])}"
        return f"{head} : ({self.count.type.text}) -> {self.result.type.text}"


class GetElementPtr(LlvmOp, name="llvm.getelementptr", traits=(Pure,)):
    """Steps over elements with its first index, and into one of them with the others."""

    base = operand(Pointers)
    dynamic_indices = variadic_operand(Integers)
    static_indices = optional_attribute(_Indices, "rawConstantIndices", was=(RAW_INDICES, "structIndices"))
    elem_type = optional_attribute(AnyTypeKind)
    no_wrap = attribute(NoWrap, "noWrapFlags", default=NO_FLAGS, since=Change("2025-04-29", "noWrapFlags"))
    result = result(Pointers)
    syntax = """
        ($no_wrap^)? $base `[` custom<indices>($dynamic_indices, $static_indices) `]` attr-dict
        `:` functional-type(operands, results) (`,` $elem_type^)?
    """

    @classmethod
    def of(cls, base: Value, element: Type, indices: Sequence[Value | int], no_wrap: frozenset[str] = NO_FLAGS) -> Self:
        """The address of a scalar among elements that are scalars, or arrays or structs of them."""
        pointer, target = base.type, element
        assert isinstance(pointer, PointerType)
        for index in indices[1:]:
            if isinstance(target, StructType):
                assert isinstance(index, int) and target.members
                target = target.members[index]
            else:
                assert isinstance(target, ArrayType)
                target = target.element
        return cls(
            base,
            **cls.index_fields(indices),
            elem_type=None if pointer.pointee else element,
            no_wrap=no_wrap,
            result=pointer.to(target),
        )

    @staticmethod
    def index_fields(indices: Sequence[Value | int]) -> dict[str, Any]:
        return {
            "dynamic_indices": [index for index in indices if isinstance(index, Value)],
            "static_indices": tuple(_GIVEN_BY_OPERAND if isinstance(index, Value) else index for index in indices),
        }

    @property
    def indices(self) -> list[Value | int]:
        if self.static_indices is None:
            return list(self.dynamic_indices)
        values = iter(self.dynamic_indices)
        return [next(values) if index == _GIVEN_BY_OPERAND else index for index in self.static_indices]

    @indices.setter
    def indices(self, indices: Sequence[Value | int]) -> None:
        fields = self.index_fields(indices)
        self.dynamic_indices, self.static_indices = fields["dynamic_indices"], fields["static_indices"]

    def verify(self) -> None:
        if self.static_indices is not None and self.static_indices.count(_GIVEN_BY_OPERAND) != len(self.operands) - 1:
            raise self.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
        if self.elem_type:
            self._verify_path(self.elem_type)
        elif not (isinstance(pointer := self.base.type.scalar, PointerType) and pointer.pointee):
            raise self.error("requires attribute 'elem_type'")

    def _verify_path(self, type: Type) -> None:
        for number, index in enumerate(self.indices[1:], start=1):
            match type, index:
                case ArrayType(element=inner) | VectorType(element=inner), _:
                    type = inner
                case StructType(members=tuple(members)), int(member) if 0 <= member < len(members):
                    type = members[member]
                case StructType(), _:
                    raise self.error(f"index {number} indexes a struct, so it must be a constant within its bounds")
                case _:
                    raise self.error(f"type '{type}' cannot be indexed (index #{number})")

    @staticmethod
    def read_indices(reader: Reader) -> tuple[list[Use], tuple[int, ...]]:
        def read_index() -> Use | int:
            if reader.peek("%"):
                return reader.read_use()
            start, index = reader.pos, reader.read_integer()
            if abs(index) >= -_GIVEN_BY_OPERAND:
                raise reader.error("a constant index must fit in 32 bits", start)
            return index

        indices = [] if reader.peek("]") else reader.read_separated(read_index)
        static = tuple(index if isinstance(index, int) else _GIVEN_BY_OPERAND for index in indices)
        return [index for index in indices if not isinstance(index, int)], static

    def write_indices(self, printer: Printer) -> str:
        return ", ".join([str(index) if isinstance(index, int) else printer.name(index) for index in self.indices])
