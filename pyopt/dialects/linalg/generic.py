"""The structured op that spells out its maps, loops and payload."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.structured import MapsKind, Structured
from pyopt.editions import Change, current_edition
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, StringAttr
from pyopt.ir.fields import attribute, optional_attribute, region
from pyopt.ir.graph import Region
from pyopt.syntax.attributes.constraints import ListKind, StringKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

NAMED_PAYLOAD_ARGUMENTS = Change("2022-10-03", "payload arguments print as %in and %out")
ITERATOR_ENUM = Change("2022-11-09", "iterator types are an enum, without window loops")

IteratorType = Enum("linalg.iterator_type", "parallel reduction window", strings_until=ITERATOR_ENUM)

_LEADING_KEYS = ("doc", "indexing_maps", "iterator_types", "library_call")


class SpelledOut(Structured):
    indexing_maps = attribute(MapsKind)
    iterator_types = attribute(ListKind(IteratorType))
    doc = optional_attribute(StringKind)
    library_call = optional_attribute(StringKind)
    body = region("one")

    def verify(self) -> None:
        super().verify()
        if "window" in self.iterator_types and current_edition().has(ITERATOR_ENUM):
            raise self.error('has a "window" loop, which is now written "reduction"')

    def argument_names(self, region: Region) -> Sequence[str]:
        if not current_edition().has(NAMED_PAYLOAD_ARGUMENTS):
            return ()
        return ["in"] * len(self.inputs) + ["out"] * len(self.outputs)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        start = reader.pos
        written = reader.read_attribute_of(DictAttr, "a dictionary of indexing maps and iterator types").to_dict()
        written["iterator_types"] = _iterators_from_strings(reader, written.get("iterator_types"), start)
        written |= clauses.accept_leading_attributes(reader)
        inputs, outputs = clauses.accept_operands(reader)
        if reader.accept("attrs"):
            reader.expect("=")
            written |= reader.read_dictionary()
        body = reader.read_region()
        types = reader.accept_arrow_types()
        return cls(inputs, outputs, body=body, result_tensors=types, attributes=DictAttr.of(written))

    def write(self, printer: Printer) -> str:
        leading = DictAttr(tuple(entry for entry in self.attributes.entries if entry[0] in _LEADING_KEYS))
        leading = leading.set("iterator_types", ListKind(StringKind).encode(self.iterator_types))
        text = f" {leading.text}{clauses.spell_operands(printer, self.inputs, self.outputs)}"
        if others := printer.attributes(self, _LEADING_KEYS):
            text += f" attrs = {others}"
        return f"{text} {printer.region(self.body)}{clauses.spell_arrow(self)}"


def _iterators_from_strings(reader: Reader, written: Attribute | None, pos: int) -> Attribute:
    """The custom form has strings in every edition, so they say nothing about the date."""
    if not isinstance(written, ArrayAttr):
        raise reader.error("expected 'iterator_types', an array of strings", pos)
    iterators = []
    for item in written.items:
        if not (isinstance(item, StringAttr) and item.value in IteratorType.cases):
            raise reader.error(f'unexpected iterator type {item}; write "parallel" or "reduction"', pos)
        iterators.append(IteratorType.encode(item.value))
    return ArrayAttr(tuple(iterators))


class Generic(SpelledOut, name="linalg.generic"):
    """Runs its payload at each point of a loop nest, on the elements that the indexing maps pick."""

    @classmethod
    def like(cls, op: Structured) -> Self:
        """A detached op that computes what `op` does."""
        return cls(
            op.inputs,
            op.outputs,
            result_tensors=op.result_types,
            indexing_maps=op.indexing_maps,
            iterator_types=op.iterator_types,
            body=op.payload().clone(),
        )
