"""Loads, stores and prefetches whose subscripts are affine expressions."""

from typing import Any, Self

from pyopt.dialects._common.prefetch_hints import MAX_LOCALITY, read_hints, spell_hints
from pyopt.dialects.affine.bound_map import BoundMap, InlineReader, check_operand_count
from pyopt.dialects.affine.validity import check_operands, check_subscripts
from pyopt.editions import Change, current_edition
from pyopt.ir.constraints import AnyVector, Index, RankedMemRef
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import NeedsAffineScope, element_of
from pyopt.ir.types import i32
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import BoolKind, IntegerKind, MapKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

STRICT_SUBSCRIPTS = Change("2025-02-22", "loads and stores take no dimension in the place of a symbol")

_Vector = AnyVector.where("vector of non-zero rank", lambda type: type.rank > 0)


def read_element(reader: Reader) -> tuple[Use, BoundMap]:
    """`%memref[%i + 1, symbol(%n)]`."""
    memref, inline = reader.read_use(), InlineReader(reader)
    return memref, inline.bind(reader.read_list("[", inline.read))


def spell_element(printer: Printer, memref: Value, subscripts: BoundMap) -> str:
    return f"{printer.name(memref)}[{', '.join(subscripts.spell_inline(printer))}]"


def check_element(op: Op, memref: MemRefType, subscripts: BoundMap) -> None:
    if len(subscripts.map.results) != memref.rank:
        raise op.error(f"has {plural(len(subscripts.map.results), 'subscript')} for a memref of rank {memref.rank}")
    check_operand_count(op, subscripts.operands, subscripts.map.inputs)


class Access(Op, traits=(NeedsAffineScope,)):
    """Names the element of `memref` to which `map` takes `indices`."""

    memref: Value[MemRefType]
    indices: tuple[Value, ...]
    map = attribute(MapKind)

    @property
    def subscripts(self) -> BoundMap:
        return BoundMap(self.map, self.indices)

    def verify(self) -> None:
        check_element(self, self.memref.type, self.subscripts)

    def verify_in_context(self) -> None:
        if current_edition().has(STRICT_SUBSCRIPTS):
            check_operands(self, self.indices, self.map.dims)
        else:
            check_subscripts(self, self.indices)

    @staticmethod
    def _read_fields(reader: Reader, element: tuple[Use, BoundMap]) -> dict[str, Any]:
        """Reads the attributes and the memref's type."""
        (use, subscripts), attributes = element, reader.accept_attributes()
        reader.expect(":")
        memref = reader.resolve(use, reader.read_type_of(MemRefType, "a ranked memref type"))
        return {"memref": memref, "indices": subscripts.operands, "map": subscripts.map, "attributes": attributes}

    def _spell(self, printer: Printer, options: str = "") -> str:
        attributes = printer.attributes(self, self.declaration.attribute_keys)
        return f"{spell_element(printer, self.memref, self.subscripts)}{options}{attributes} : {self.memref.type.text}"


class Load(Access, name="affine.load", traits=(element_of("result", "memref"),)):
    """Reads one element of a memref."""

    memref = operand(RankedMemRef, "read")
    indices = variadic_operand(Index)
    result = result()

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(**cls._read_fields(reader, read_element(reader)))

    def write(self, printer: Printer) -> str:
        return f" {self._spell(printer)}"


class Store(Access, name="affine.store", traits=(element_of("value", "memref"),)):
    """Writes one element of a memref."""

    value = operand()
    memref = operand(RankedMemRef, "write")
    indices = variadic_operand(Index)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        value = reader.read_use()
        reader.expect(",")
        fields = cls._read_fields(reader, read_element(reader))
        return cls(reader.resolve(value, fields["memref"].type.element), **fields)

    def write(self, printer: Printer) -> str:
        return f" {printer.name(self.value)}, {self._spell(printer)}"


def _check_lanes(op: Access, vector: Value) -> None:
    if vector.type.scalar is not op.memref.type.element:
        raise op.error("requires memref and vector types of the same elemental type")


class VectorLoad(Access, name="affine.vector_load"):
    """Reads a vector that starts at one element of a memref."""

    memref = operand(RankedMemRef, "read")
    indices = variadic_operand(Index)
    result = result(_Vector)

    def verify(self) -> None:
        super().verify()
        _check_lanes(self, self.result)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        fields = cls._read_fields(reader, read_element(reader))
        reader.expect(",")
        return cls(result=reader.read_type(), **fields)

    def write(self, printer: Printer) -> str:
        return f" {self._spell(printer)}, {self.result.type.text}"


class VectorStore(Access, name="affine.vector_store"):
    """Writes a vector that starts at one element of a memref."""

    value = operand(_Vector)
    memref = operand(RankedMemRef, "write")
    indices = variadic_operand(Index)

    def verify(self) -> None:
        super().verify()
        _check_lanes(self, self.value)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        value = reader.read_use()
        reader.expect(",")
        fields = cls._read_fields(reader, read_element(reader))
        reader.expect(",")
        return cls(reader.resolve(value, reader.read_type()), **fields)

    def write(self, printer: Printer) -> str:
        return f" {printer.name(self.value)}, {self._spell(printer)}, {self.value.type.text}"


class Prefetch(Access, name="affine.prefetch"):
    """Hints that an element will soon be read or written."""

    memref = operand(RankedMemRef)
    indices = variadic_operand(Index)
    is_write = attribute(BoolKind, "isWrite")
    locality = attribute(IntegerKind(i32, least=0), "localityHint")
    is_data = attribute(BoolKind, "isDataCache")

    def verify(self) -> None:
        super().verify()
        if self.locality > MAX_LOCALITY:
            raise self.error("expects a locality from 0 to 3")

    def verify_in_context(self) -> None:
        check_subscripts(self, self.indices)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        element = read_element(reader)
        reader.expect(",")
        is_write, locality, is_data = read_hints(reader)
        return cls(is_write=is_write, locality=locality, is_data=is_data, **cls._read_fields(reader, element))

    def write(self, printer: Printer) -> str:
        return " " + self._spell(printer, f", {spell_hints(self.is_write, self.locality, self.is_data)}")
