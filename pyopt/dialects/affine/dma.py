"""Transfers between memrefs that go on in the background."""

from typing import ClassVar, Self

from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.memory import check_element, read_element, spell_element
from pyopt.dialects.affine.validity import check_subscripts
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import DictAttr
from pyopt.ir.fields import variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import NeedsAffineScope
from pyopt.ir.types import index
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Dma(Op, traits=(NeedsAffineScope,)):
    """Its operands are a memref and its subscripts for each map, and then some counts.

    The maps are not declared as fields, because the generic form lists them outside of the properties.
    """

    map_keys: ClassVar[tuple[str, ...]]
    allowed_counts: ClassVar[tuple[int, ...]]

    inputs = variadic_operand()

    @property
    def elements(self) -> list[tuple[Value, BoundMap]]:
        found, start = [], 0
        for key in self.map_keys:
            map = self.attributes.get(key)
            if not isinstance(map, AffineMap):
                raise self.error(f"requires an affine map as its attribute '{key}'")
            end = start + 1 + map.inputs
            if end > len(self.operands):
                raise self.error("incorrect number of operands")
            found.append((self.operands[start], BoundMap(map, self.operands[start + 1 : end])))
            start = end
        return found

    @property
    def counts(self) -> tuple[Value, ...]:
        """The number of elements, and perhaps a stride and the number of elements at each stride."""
        return self.operands[sum(1 + subscripts.map.inputs for _, subscripts in self.elements) :]

    def verify(self) -> None:
        for memref, subscripts in self.elements:
            if not isinstance(memref.type, MemRefType):
                raise self.error(f"expected a ranked memref, but got '{memref.type}'")
            check_element(self, memref.type, subscripts)
        if len(self.counts) not in self.allowed_counts:
            raise self.error("incorrect number of operands")
        if any(count.type is not index for count in self.counts):
            raise self.error("expects its counts to be of type 'index'")

    def verify_in_context(self) -> None:
        for _, subscripts in self.elements:
            check_subscripts(self, subscripts.operands)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        elements = []
        for _ in cls.map_keys:
            elements.append(read_element(reader))
            reader.expect(",")
        counts = reader.resolve_all(reader.read_uses(), index)
        reader.expect(":")
        memrefs = reader.resolve_all([use for use, _ in elements], reader.read_types())
        operands, maps = list[Value](), {}
        for key, memref, (_, subscripts) in zip(cls.map_keys, memrefs, elements, strict=True):
            operands += [memref, *subscripts.operands]
            maps[key] = subscripts.map
        return cls(operands + counts, attributes=DictAttr.of(maps))

    def write(self, printer: Printer) -> str:
        elements = ", ".join(spell_element(printer, *element) for element in self.elements)
        return f" {elements}, {printer.names(self.counts)} : {printer.types(memref for memref, _ in self.elements)}"


class DmaStart(Dma, name="affine.dma_start"):
    """Starts to copy elements from a source to a destination. A tag names the transfer."""

    map_keys = ("src_map", "dst_map", "tag_map")
    allowed_counts = (1, 3)


class DmaWait(Dma, name="affine.dma_wait"):
    """Waits for the transfer that a tag names."""

    map_keys = ("tag_map",)
    allowed_counts = (1,)
