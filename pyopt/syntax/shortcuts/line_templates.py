"""What the reader remembers of a line, so that it can read the next one like it by a lookup.

Programs repeat few lines: `% = arith.addf %, % : f32` stands for every such addition. The first one is read
token by token, whatever its syntax, and leaves a template. So does a line that opens an op's only region, if a
bare `}` ends the op. Some templates also serve lines that differ in the sizes of memrefs and tensors.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.attributes import DenseArrayAttr, DictAttr, IntegerAttr, UnitAttr
from pyopt.ir.graph import Region
from pyopt.ir.locations import LocationAttr
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType
from pyopt.ir.types import Type
from pyopt.syntax.formats.compiler import treats_types_as_text
from pyopt.syntax.reading.scopes import LaterLocation, NamedArgument
from pyopt.syntax.shortcuts.line_table import HOLE, LineTable

if TYPE_CHECKING:
    from pyopt.syntax.reading.reader import Reader

EQUALS = len(" = ")  # from a result's name to its op's name
_split_at_shaped_types = re.compile(r"((?:memref|tensor)<(?:[\d?]++x)++(\w++)>)", re.ASCII).split


class Opening(NamedTuple):
    """The rest of a template whose line ends with `{`. Offsets leave out the names before them."""

    arguments: list[tuple[int, int, Type]]  # which of the line's names each is, its offset and its type
    results: tuple[Type, ...]
    op_offset: int


class Template:
    """`operands` says which of the line's names each is, and its type. If `is_located`, the last is a location's.

    `successors` says likewise which name each is, and its offset, less the names before it.
    """

    __slots__ = ("attributes", "is_located", "kind", "name_count", "opens", "operands", "result", "successors")

    def __init__(
        self,
        kind: type[Op],
        attributes: DictAttr,
        operands: list[tuple[int, Type]],
        result: Type | None,
        name_count: int,
        is_located: bool,
        opens: Opening | None = None,
        successors: Sequence[tuple[int, int]] = (),
    ) -> None:
        self.kind, self.attributes, self.operands, self.successors = kind, attributes, operands, successors
        self.result, self.name_count, self.is_located, self.opens = result, name_count, is_located, opens


class LabelTemplate(NamedTuple):
    """Of a line that starts a block. Its first name is the label, and the next ones are the arguments."""

    arguments: list[tuple[int, Type, LocationAttr | None]]  # each with its offset, less the names before it
    name_count: int  # with those in the comment about predecessors


class Templates:
    """Those for one default dialect, by the key of their line."""

    def __init__(self) -> None:
        self.exact: dict[str, Template] = {}
        self.labels: dict[str, LabelTemplate] = {}
        self.for_any_size: dict[str, tuple[Template, Sequence[Type | None]]] = {}  # with the types to replace


class RegionAsRead(NamedTuple):
    region: Region
    start: int  # of its `{`
    end: int
    arguments: Sequence[NamedArgument]


class Extent(NamedTuple):
    """Where an op's text starts, where its name does, and where it ends but for a `loc(...)`."""

    start: int
    name: int
    end: int


def remember_line(reader: "Reader", op: Op, table: LineTable, extent: Extent, templates: Templates) -> None:
    """Leaves a template for an op that was just read, if its first line says all about it."""
    row = table.row_at(extent.start)
    if row < 0 or not (key := table.keys[row]):
        return
    first = table.first_name(row)
    names = table.names[first : first + key.count(HOLE)]
    slots = {name: slot for slot, name in enumerate(names)}  # the names that nothing accounts for yet
    if len(slots) < len(names):  # a name that is written twice hides which of its places is which
        return
    if op.results:
        del slots[names[0]]
    op_offset = extent.name - extent.start - len(names[0]) if op.results else 0
    opens, is_located = None, extent.end < reader.last_end and not op.regions
    if op.regions:
        if not (opens := _opening(reader.last_region, op, key, slots, op_offset)):
            return
        if (reader.last_region.start + 1, reader.last_region.end) != (table.ends[row], extent.end):
            return
    elif table.end_of(row) != reader.last_end or len(op.results) > 1 or op_offset not in (0, EQUALS):
        return
    if is_located and not (key.endswith(f" loc({HOLE})") and slots.popitem()):
        return
    by_block = {reader.labels.blocks.get(name): slots.pop(name) for name in list(slots) if name.startswith("^")}
    if by_block.keys() != {*op.successors} or (op.successors and op.regions):
        return
    successors = [(by_block[block], _offset_of(by_block[block], key)) for block in op.successors]
    by_value = {reader.values.defined.get(name): slot for name, slot in slots.items()}
    if (
        len(by_block) == len(successors)
        and len(slots) == len(by_value) == len(op.operands)
        and by_value.keys() == {*op.operands}
    ):
        operands = [(by_value[operand], operand.type) for operand in op.operands]
        result = op.results[0].type if op.results else None
        templates.exact[key] = Template(
            type(op), op.attributes, operands, result, len(names), is_located, opens, successors
        )
        if not (opens or successors) and treats_types_as_text(type(op)) and not _mentions_types(op.attributes):
            _remember_for_any_size(reader, key, templates)


def remember_label(reader: "Reader", start: int, arguments: Sequence[NamedArgument], templates: Templates) -> None:
    """Leaves a template for the header of a block, which was just read from `start`, if it has a line to itself."""
    table = reader.line_table()
    row = table.row_at(start)
    if row < 0 or not (key := table.keys[row]) or key in templates.labels:
        return
    if not reader.last_end <= table.ends[row] < reader.pos:
        return
    header = reader.text[start : reader.last_end]
    if "loc(#" in header or header.count("%") + header.count("^") != 1 + len(arguments):  # some name is no argument
        return
    kept = [
        (_offset_of(slot, key), it.type, it.location)
        for slot, it in enumerate(arguments, 1)
        if not isinstance(it.location, LaterLocation)
    ]
    if len(kept) == len(arguments):
        templates.labels[key] = LabelTemplate(kept, key.count(HOLE))


def _opening(read: RegionAsRead, op: Op, key: str, slots: dict[str, int], op_offset: int) -> Opening | None:
    """Takes the names of the region's arguments out of `slots`."""
    texts, arguments = key.split(HOLE), []
    if op.regions != (read.region,) or (op.results and op_offset > len(texts[1])):
        return None
    for use, type, _, location in read.arguments:
        if location or (slot := slots.pop(use.name, None)) is None:
            return None
        arguments.append((slot, _offset_of(slot, key), type))
    return Opening(arguments, op.result_types, op_offset)


def _offset_of(slot: int, key: str) -> int:
    return len("".join(key.split(HOLE)[: slot + 1]))


def _mentions_types(attributes: DictAttr) -> bool:
    return not all(isinstance(value, DenseArrayAttr | IntegerAttr | UnitAttr) for _, value in attributes.entries)


def _without_sizes(key: str) -> tuple[str, list[str]]:
    """A key that leaves out the sizes of each plain memref and tensor, and the text of those types."""
    parts = _split_at_shaped_types(key)
    texts = parts[1::3]
    for number, text in enumerate(texts):
        parts[3 * number + 1] = text[0]
    return "\n".join(parts), texts


def _remember_for_any_size(reader: "Reader", key: str, templates: Templates) -> None:
    """The template holds for other sizes if the line spells out each of the op's shaped types, once."""
    general, texts = _without_sizes(key)
    template, spelled = templates.exact[key], [reader.type_spelled(text) for text in texts]
    types = {template.result, *[type for _, type in template.operands]}
    shaped = {type for type in types if isinstance(type, MemRefType | TensorType)}
    derived = [type for type in types - shaped if isinstance(type, ShapedType) and type.text not in key]
    if texts and len(spelled) == len(shaped) and set(spelled) == shaped and not derived:
        templates.for_any_size[general] = template, spelled


def adapt_to_sizes(reader: "Reader", key: str, templates: Templates) -> Template | None:
    if "<" not in key:
        return None
    general, texts = _without_sizes(key)
    if general not in templates.for_any_size:
        return None
    model, old_types = templates.for_any_size[general]
    swaps = {}
    for number, old in enumerate(old_types):
        swaps[old] = reader.type_spelled(texts[number])
    if None in swaps.values():
        return None
    operands = [(slot, swaps.get(type) or type) for slot, type in model.operands]
    result = swaps.get(model.result) or model.result
    templates.exact[key] = Template(model.kind, model.attributes, operands, result, model.name_count, model.is_located)
    return templates.exact[key]
