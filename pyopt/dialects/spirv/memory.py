"""Variables, pointers into them, loads and stores."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.spirv.base import Integer, Pointer, SpirvOp, SpirvValue, pointee_of
from pyopt.dialects.spirv.enums import MemoryAccess, StorageClass
from pyopt.dialects.spirv.types import PointerType, StructType, member_type
from pyopt.editions import Change
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike, NoEffects
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import I32Kind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

CHAIN_RESULT_TYPE = Change("2024-11-19", "the result type of spirv.AccessChain")


def chained_type(base: PointerType, indices: Sequence[Value]) -> PointerType:
    """The pointer to what the indices select in what `base` points to. It may raise `ValueError`."""
    pointee = base.pointee
    for index in indices:
        pointee = member_type(pointee, integer_of(index) if isinstance(pointee, StructType) else None)
    return PointerType(pointee, base.storage_class)


class _Chain(SpirvOp, traits=(NoEffects,)):
    base: Value[PointerType]
    indices: tuple[Value, ...]

    @classmethod
    def read(cls, reader: Reader) -> Self:
        base, uses, attributes = reader.read_use(), reader.read_list("[", reader.read_use), reader.accept_attributes()
        reader.expect(":")
        operands = reader.resolve_all([base, *uses], reader.read_types())
        if not (isinstance(operands[0].type, PointerType) and uses):
            raise reader.error(f"'{cls.name}' op expected a pointer and at least one index", reader.op_pos)
        reader.saw(CHAIN_RESULT_TYPE, reader.peek("->"), reader.op_pos)
        if reader.accept("->"):
            return cls.create(operands, [reader.read_type()], attributes)
        reader.depends_on_names()
        op = cls.create(operands, (), attributes, location=reader.location(reader.op_pos))
        op.set_result_types([op.selected_type()])
        return op

    def write(self, printer: Printer) -> str:
        text = f" {printer.name(self.base)}[{printer.names(self.operands[1:])}]{printer.attributes(self)}"
        arrow = f" -> {self.result.type.text}" if printer.edition.has(CHAIN_RESULT_TYPE) else ""
        return f"{text} : {printer.types(self.operands)}{arrow}"

    def selected_type(self) -> Type:
        try:
            return chained_type(self.base.type, self.indices)
        except ValueError as reason:
            raise self.error(str(reason)) from None

    def verify_in_context(self) -> None:
        if self.result.type is not (expected := self.selected_type()):
            raise self.error(f"invalid result type: expected '{expected}', but provided '{self.result.type}'")


class AccessChain(_Chain, name="spirv.AccessChain"):
    """A pointer to a member of what `base` points to, or to a member of that, and so on."""

    base = operand(Pointer)
    indices = variadic_operand(Integer)
    result = result(Pointer)

    @staticmethod
    def into(base: Value[Any], indices: Sequence[Value]) -> "AccessChain":
        return AccessChain(base, indices, result=chained_type(base.type, indices))

    def verify(self) -> None:
        if not self.indices:
            raise self.error("expected at least one index")


class _PointerChain(_Chain):
    base = operand(Pointer)
    element = operand(Integer)
    indices = variadic_operand(Integer)
    result = result(Pointer)


class PtrAccessChain(_PointerChain, name="spirv.PtrAccessChain"):
    """Like `AccessChain`, but first moves `base` on by `element` times the size of what it points to."""

    needs = ("Addresses|PhysicalStorageBufferAddresses|VariablePointers|VariablePointersStorageBuffer",)


class InBoundsPtrAccessChain(_PointerChain, name="spirv.InBoundsPtrAccessChain"):
    """A `PtrAccessChain` whose result is known to lie within the same object."""

    needs = ("Addresses",)


class Access(SpirvOp):
    """An `alignment` in bytes goes with the access `Aligned`."""

    pointer = operand(Pointer)
    memory_access = optional_attribute(MemoryAccess)
    alignment = optional_attribute(I32Kind)

    def verify(self) -> None:
        _check_alignment(self, self.memory_access, self.alignment)


def _check_alignment(op: Op, access: str | None, alignment: int | None) -> None:
    if ("Aligned" in (access or "").split("|")) != (alignment is not None):
        raise op.error("must have an alignment exactly if its memory access is 'Aligned'")


def _accept_access(reader: Reader, prefix: str = "") -> dict[str, Any]:
    """The fields that `["Aligned", 4]` gives, if it is there."""
    if not reader.accept("["):
        return {}
    access, alignment = MemoryAccess.read_value(reader), reader.read_integer() if reader.accept(",") else None
    reader.expect("]")
    return {f"{prefix}memory_access": access, f"{prefix}alignment": alignment}


def _spell_access(access: str | None, alignment: int | None) -> str:
    return f' ["{access}"{"" if alignment is None else f", {alignment}"}]' if access else ""


class _LoadOrStore(Access):
    @classmethod
    def read(cls, reader: Reader) -> Self:
        storage_class, uses = StorageClass.read_value(reader), reader.read_uses()
        fields, attributes = _accept_access(reader), reader.accept_attributes()
        pointer = reader.nested(lambda _: PointerType(reader.read_colon_type(), storage_class))
        operands = reader.resolve_all(uses, [pointer, pointer.pointee][: len(cls.declaration.operands)])
        return cls(*operands, attributes=attributes if attributes.entries else reader.accept_attributes(), **fields)

    def _write_head(self, printer: Printer) -> str:
        text = f' "{self.pointer.type.storage_class}" {printer.names(self.operands)}'
        return text + _spell_access(self.memory_access, self.alignment)

    def _write_attributes(self, printer: Printer) -> str:
        return printer.attributes(self, ("memory_access", "alignment"))


class Load(_LoadOrStore, name="spirv.Load", traits=(pointee_of("result", "pointer"),)):
    """Reads what a pointer points to."""

    result = result(SpirvValue)

    def write(self, printer: Printer) -> str:
        return f"{self._write_head(printer)}{self._write_attributes(printer)} : {self.result.type.text}"


class Store(_LoadOrStore, name="spirv.Store", traits=(pointee_of("value", "pointer"),)):
    """Writes a value to where a pointer points."""

    value = operand(SpirvValue)

    def write(self, printer: Printer) -> str:
        return f"{self._write_head(printer)} : {self.value.type.text}{self._write_attributes(printer)}"


class CopyMemory(Access, name="spirv.CopyMemory"):
    """Copies what `source` points to, to where `pointer` points."""

    source = operand(Pointer)
    source_memory_access = optional_attribute(MemoryAccess)
    source_alignment = optional_attribute(I32Kind)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        target_class, target = StorageClass.read_value(reader), reader.read_use()
        reader.expect(",")
        source_class, source, fields = StorageClass.read_value(reader), reader.read_use(), _accept_access(reader)
        if reader.accept(","):
            fields |= _accept_access(reader, "source_")
        pointer = reader.nested(lambda _: PointerType(reader.read_colon_type(), target_class))
        operands = reader.resolve_all([target, source], [pointer, PointerType(pointer.pointee, source_class)])
        return cls(*operands, attributes=reader.accept_attributes(), **fields)

    def write(self, printer: Printer) -> str:
        text = ",".join(f' "{it.type.storage_class}" {printer.name(it)}' for it in (self.pointer, self.source))
        text += _spell_access(self.memory_access, self.alignment)
        if self.source_memory_access:
            text += f",{_spell_access(self.source_memory_access, self.source_alignment)}"
        return f"{text} : {self.source.type.pointee.text}{printer.attributes(self, self.declaration.attribute_keys)}"

    def verify(self) -> None:
        super().verify()
        _check_alignment(self, self.source_memory_access, self.source_alignment)
        if self.pointer.type.pointee is not self.source.type.pointee:
            raise self.error("both operands must be pointers to the same type")


class Variable(SpirvOp, name="spirv.Variable"):
    """Memory of one invocation that lasts until its function returns."""

    initializer = optional_operand()
    storage_class = attribute(StorageClass)
    result = result(Pointer)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        uses = reader.read_list("(", reader.read_use) if reader.accept("init") else []
        attributes = reader.accept_attributes()
        reader.expect(":")
        type = reader.read_type_of(PointerType, "a spirv.ptr")
        initializers = reader.resolve_all(uses, [type.pointee] * bool(uses))
        return cls(*initializers, storage_class=type.storage_class, result=type, attributes=attributes)

    def write(self, printer: Printer) -> str:
        initializer = f" init({printer.name(self.initializer)})" if self.initializer else ""
        return f"{initializer}{printer.attributes(self, ('storage_class',))} : {self.result.type.text}"

    def verify(self) -> None:
        if not self.storage_class == self.result.type.storage_class == "Function":
            raise self.error("can only be used to model function-level variables; use spirv.GlobalVariable for others")
        if self.initializer and self.initializer.type is not self.result.type.pointee:
            raise self.error("initializer must have the type that the result points to")

    def verify_in_context(self) -> None:
        if self.initializer and not _is_known_early(self.initializer):
            raise self.error("initializer must be the result of a constant or spirv.GlobalVariable op")


def _is_known_early(value: Value) -> bool:
    owner = value.owner
    references = ("spirv.mlir.addressof", "spirv.mlir.referenceof")
    return isinstance(owner, Op) and (owner.has(ConstantLike) or owner.name in references)
