"""Addresses, and access through them. Where a pointer is typed, the syntax leaves out what it points to."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.llvm.attributes import NO_FLAGS, NoWrap, Ordering
from pyopt.dialects.llvm.constants import LlvmOp
from pyopt.dialects.llvm.metadata import Aliasing
from pyopt.dialects.llvm.types import ArrayType, Floats, Integers, LlvmValue, Pointer, Pointers, PointerType, StructType
from pyopt.editions import Change
from pyopt.ir.constraints import SignlessInteger
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, SameTypes
from pyopt.ir.types import Type
from pyopt.syntax.enums import IntegerEnum
from pyopt.syntax.kinds import AnyTypeKind, I32ArrayKind, I64Kind, StringKind, UnitKind
from pyopt.syntax.printer import Printer
from pyopt.syntax.reader import Reader
from pyopt.syntax.scopes import Use

POINTER_IN_ATOMICS = Change("2023-02-07", "llvm.atomicrmw shows the type of its pointer")

_GIVEN_BY_OPERAND = -(1 << 31)


def _pointee(type: Type) -> Type | None:
    return type.scalar.pointee if isinstance(type.scalar, PointerType) else None


class Alloca(LlvmOp, name="llvm.alloca"):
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
    static_indices = optional_attribute(I32ArrayKind, "rawConstantIndices")
    elem_type = optional_attribute(AnyTypeKind)
    no_wrap = attribute(NoWrap, "noWrapFlags", default=NO_FLAGS)
    result = result(Pointers)
    syntax = """
        ($no_wrap^)? $base `[` custom<indices>($dynamic_indices, $static_indices) `]` attr-dict
        `:` functional-type(operands, results) (`,` $elem_type^)?
    """

    @classmethod
    def of(cls, base: Value, element: Type, indices: Sequence[Value | int], no_wrap: frozenset[str] = NO_FLAGS) -> Self:
        """The address of a scalar among elements that are scalars, or arrays of them."""
        pointer, target = base.type, element
        assert isinstance(pointer, PointerType)
        for _ in indices[1:]:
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
        self.dynamic_indices = tuple(index for index in indices if isinstance(index, Value))
        self.static_indices = tuple(_GIVEN_BY_OPERAND if isinstance(index, Value) else index for index in indices)

    def verify(self) -> None:
        if self.static_indices is not None and self.static_indices.count(_GIVEN_BY_OPERAND) != len(self.operands) - 1:
            raise self.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
        if self.elem_type:
            self._verify_path(self.elem_type)
        elif not _pointee(self.base.type):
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


class Access(Aliasing):
    """A load or store. One that is volatile or atomic may have any effect."""

    alignment = optional_attribute(I64Kind)
    is_volatile = optional_attribute(UnitKind, "volatile_", default=False)
    invariant_group = optional_attribute(UnitKind, "invariantGroup", default=False)
    nontemporal = optional_attribute(UnitKind, default=False)
    ordering = attribute(Ordering, default="not_atomic")
    syncscope = optional_attribute(StringKind)

    def effects(self) -> Sequence[tuple[Effect, Value | None]] | None:
        return None if self.is_volatile or self.ordering != "not_atomic" else super().effects()

    def check_access(self, address: Value[PointerType], value: Value, refused: Sequence[str]) -> None:
        if address.type.pointee not in (None, value.type):
            raise self.error(f"accesses '{value.type}' through '{address.type}'")
        if self.ordering in refused:
            raise self.error(f"unsupported ordering '{self.ordering}'")
        if self.ordering != "not_atomic" and self.alignment is None:
            raise self.error("expected alignment for atomic access")


_ATOMIC = "(`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?"


def _read_typed_pointer(reader: Reader, pointer: Type) -> tuple[Type, Type]:
    if not (isinstance(pointer, PointerType) and pointer.pointee):
        raise reader.expected("the type of the value too, since the pointer is opaque")
    return pointer, pointer.pointee


class Load(Access, name="llvm.load"):
    """Reads a value from memory."""

    address = operand(Pointer, "read")
    invariant = optional_attribute(UnitKind, default=False)
    result = result(LlvmValue)
    syntax = f"""
        (`volatile` $is_volatile^)? $address {_ATOMIC} (`invariant` $invariant^)?
        (`invariant_group` $invariant_group^)? attr-dict `:` custom<types>(type($address), type($result))
    """

    def verify(self) -> None:
        self.check_access(self.address, self.result, refused=("release", "acq_rel"))

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        pointer = reader.read_type()
        return (pointer, reader.read_type()) if reader.accept("->") else _read_typed_pointer(reader, pointer)

    def write_types(self, printer: Printer) -> str:
        pointer = self.address.type
        return pointer.text if pointer.pointee else f"{pointer.text} -> {self.result.type.text}"


class Store(Access, name="llvm.store"):
    """Writes a value to memory."""

    value = operand(LlvmValue)
    address = operand(Pointer, "write")
    syntax = f"""
        (`volatile` $is_volatile^)? $value `,` $address {_ATOMIC} (`invariant_group` $invariant_group^)? attr-dict
        `:` custom<types>(type($address), type($value))
    """

    def verify(self) -> None:
        self.check_access(self.address, self.value, refused=("acquire", "acq_rel"))

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        first = reader.read_type()
        return (reader.read_type(), first) if reader.accept(",") else _read_typed_pointer(reader, first)

    def write_types(self, printer: Printer) -> str:
        return printer.types([self.address] if self.address.type.pointee else self.operands)


class AtomicRmw(Aliasing, name="llvm.atomicrmw", traits=(SameTypes("value", "result"),)):
    """Combines a value with the one in memory in a single step, and gives the old one."""

    address = operand(Pointer)
    value = operand(LlvmValue)
    bin_op = attribute(
        IntegerEnum(
            "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond"
            " usub_sat fmaximum fminimum"
        )
    )
    ordering = attribute(Ordering)
    syncscope = optional_attribute(StringKind)
    alignment = optional_attribute(I64Kind)
    is_volatile = optional_attribute(UnitKind, "volatile_", default=False)
    result = result(LlvmValue)
    syntax = """
        (`volatile` $is_volatile^)? $bin_op $address `,` $value (`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict
        `:` custom<types>(type($address), type($value))
    """

    def verify(self) -> None:
        expected = Floats if self.bin_op.startswith("f") else SignlessInteger
        if self.bin_op != "xchg" and not expected.accepts(self.value.type):
            raise self.error(f"'{self.bin_op}' needs {expected.summary}, but got '{self.value.type}'")
        if self.ordering in ("not_atomic", "unordered"):
            raise self.error("expected at least 'monotonic' ordering")

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        first = reader.read_type()
        if reader.accept(","):
            return first, reader.read_type()
        reader.saw(POINTER_IN_ATOMICS, False)
        return PointerType(0, first), first

    def write(self, printer: Printer) -> str | None:
        """The older form can't name an address space."""
        is_sayable = printer.edition.has(POINTER_IN_ATOMICS) or self.address.type is PointerType(0, self.value.type)
        return super().write(printer) if is_sayable else None

    def write_types(self, printer: Printer) -> str:
        return printer.types(self.operands if printer.edition.has(POINTER_IN_ATOMICS) else [self.value])
