"""The fast path of the reader: ops whose line, apart from value names, was read before.

Programs repeat few lines: `% = arith.addf %, % : f32` stands for every such addition. The first one is read
token by token, whatever its syntax, and leaves a template. Later ones cost a lookup. The same goes for a line
that opens an op's only region, if a bare `}` ends the op, and for a line that differs only in the sizes of
memrefs and tensors. Whatever doesn't fit exactly is left to the token-by-token reader, which also owns every error.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.attributes import DenseArrayAttr, DictAttr, IntegerAttr, UnitAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType
from pyopt.ir.types import Type
from pyopt.syntax.formats import treats_types_as_text
from pyopt.syntax.line_table import HOLE, LineTable
from pyopt.syntax.scanner import DEFINITION, SPACE
from pyopt.syntax.scopes import NamedArgument, Use

if TYPE_CHECKING:
    from pyopt.syntax.reader import Reader

# The end of a line, if what follows can't continue an op: a brace, a label, results or an op's name.
_NEXT_OP = r'[}^]|%[^\n=()[\]{}"/]*+=|[a-z_]++\.[A-Za-z]|return\b|"[\w.]++"\('
_ends_op = re.compile(rf"\n{SPACE}(?={_NEXT_OP})", re.ASCII).match
_split_at_shaped_types = re.compile(r"((?:memref|tensor)<(?:[\d?]++x)++(\w++)>)", re.ASCII).split
_may_define = lru_cache(maxsize=1 << 16)(DEFINITION.fullmatch)
_blank = object.__new__
_EQUALS = len(" = ")


class Template:
    """`operands` says which of the line's names each operand is, and its type."""

    __slots__ = ("attributes", "kind", "name_count", "opens", "operands", "result")

    def __init__(
        self,
        kind: type[Op],
        attributes: DictAttr,
        operands: list[tuple[int, Type]],
        result: Type | None,
        name_count: int,
        opens: Opening | None = None,
    ) -> None:
        self.kind, self.attributes, self.operands = kind, attributes, operands
        self.result, self.name_count, self.opens = result, name_count, opens


class Opening(NamedTuple):
    """The rest of a template whose line ends with `{`. Offsets leave out the names before them."""

    arguments: list[tuple[int, int, Type]]  # which of the line's names each is, its offset and its type
    results: tuple[Type, ...]
    op_offset: int


class Templates:
    """Those for one default dialect, by the key of their line."""

    def __init__(self) -> None:
        self.exact: dict[str, Template] = {}
        self.for_any_size: dict[str, tuple[Template, Sequence[Type | None]]] = {}  # with the types to replace


def read_known_lines(reader: Reader, block: Block, templates: Templates) -> bool:
    """Appends ops to `block` for as long as their lines have a template, or up to one with a region.

    If the answer is no, the next op must be read token by token.
    """
    table = reader.line_table()
    keys, known, row = table.keys, templates.exact, table.row_at(reader.pos)
    template = known.get(keys[row]) or _adapt_to_sizes(reader, keys[row], templates)
    if template is None:
        return False
    names, starts, source = table.names, table.starts, reader.source
    defined, awaited, base = reader.values.defined, reader.values.awaited, reader.base
    last, first_row, at = block.last, row, table.first_name(row)
    operands: tuple[Value, ...] = ()
    while template is not None:
        operands = ()
        for slot, type in template.operands:
            value = defined.get(names[at + slot])
            if value is None or value.type is not type:
                template = None
                break
            operands += (value,)
        if template is None or template.opens is not None:
            break
        following = known.get(keys[row + 1])
        if following is None and keys[row + 1] != "}":
            following = _adapt_to_sizes(reader, keys[row + 1], templates)
            if following is None and not _ends_op(reader.text, table.ends[row]):
                break
        # What `Op.create` and `Block.insert` do, whose calls would be a third of the time here.
        op = _blank(template.kind)
        if template.result is None:
            op.results, op.location = (), (source, base + starts[row])
        else:
            name = names[at]
            if name in defined or name in awaited or not _may_define(name):
                break
            result = defined[name] = _blank(Value)
            result.type, result.owner, result.index = template.result, op, 0
            result.users = {}
            op.results, op.location = (result,), (source, base + starts[row] + len(name) + _EQUALS)
        for value in operands:
            value.users[op] = None
        op.operands, op.attributes = operands, template.attributes
        op.regions = op.successors = ()
        op.parent, op.prev, op.next = block, last, None
        if last is None:
            block.first = op
        else:
            last.next = op
        at += template.name_count
        last, template, row = op, following, row + 1
    if row != first_row:
        block.last, table.bookmark = last, (row, at)
        reader.last_end, reader.pos = table.ends[row - 1], starts[row]
        if not keys[row]:  # the table may have ended within a gap
            reader.advance(reader.last_end)
    if template and template.opens:
        return _read_region_op(
            reader, block, template, operands, names[at : at + template.name_count], table.ends[row] - 1
        )
    return row != first_row


def _read_region_op(
    reader: Reader, block: Block, template: Template, operands: tuple[Value, ...], names: list[str], brace: int
) -> bool:
    """Reads the region. If more than a `}` follows, the region is set aside for the token-by-token reader."""
    assert template.opens
    (slots, results, op_offset), start = template.opens, reader.pos
    arguments = []
    for slot, offset, type in slots:
        if not _may_define(names[slot]):
            return False
        arguments.append(NamedArgument(Use(names[slot], start + offset + len("".join(names[:slot]))), type))
    if results and not _may_define(names[0]):
        return False
    op_pos = start + op_offset + len(names[0]) if results else start
    outer = reader.kind, reader.op_pos
    reader.kind, reader.op_pos, reader.pos = template.kind, op_pos, brace
    region = reader.read_region(arguments, final=True)
    reader.kind, reader.op_pos = outer
    if not _ends_op(reader.text, reader.last_end):
        reader.set_aside[brace] = region, reader.last_end
        reader.pos = start
        return False
    op = template.kind.create(operands, results, template.attributes, (region,), (), reader.location(op_pos))
    block.insert(op)
    if results:
        reader.values.define_group(Use(names[0], start), op.results)
    return True


def remember_line(reader: Reader, op: Op, table: LineTable, start: int, op_pos: int, templates: Templates) -> None:
    """Leaves a template for an op that was just read from `start`, if its first line says all about it."""
    row = table.row_at(start)
    if row < 0 or not (key := table.keys[row]):
        return
    texts, first, end, first_use = key.split(HOLE), table.first_name(row), table.ends[row], int(bool(op.results))
    names = table.names[first : first + len(texts) - 1]
    op_offset = op_pos - start - len(names[0]) if op.results else 0
    if op.results and op_offset > len(texts[1]):
        return
    slots = {name: slot for slot, name in enumerate(names) if slot >= first_use}
    opens = None
    if op.regions:
        region, brace, closed, named = reader.last_region
        if op.regions != (region,) or (brace + 1, closed) != (end, reader.last_end):
            return
        taken = [(slots.pop(it.use.name), it.type) for it in named if it.use.name in slots and not it.location]
        if len(taken) < len(named):
            return
        arguments = [(slot, len("".join(texts[: slot + 1])), type) for slot, type in taken]
        opens = Opening(arguments, op.result_types, op_offset)
    elif end != reader.last_end or len(op.results) > 1 or op_offset not in (0, _EQUALS):
        return
    # With distinct values, each written once, there is just one way to match operands to names.
    by_value = {reader.values.defined.get(name): slot for name, slot in slots.items()}
    needed = first_use + len(op.operands) + (len(opens.arguments) if opens else 0)
    if len(names) == needed and len(by_value) == len(op.operands) and by_value.keys() == {*op.operands}:
        operands = [(by_value[operand], operand.type) for operand in op.operands]
        result = op.results[0].type if op.results else None
        templates.exact[key] = Template(type(op), op.attributes, operands, result, len(names), opens)
        if not opens and treats_types_as_text(type(op)) and not _mentions_types(op.attributes):
            _remember_for_any_size(reader, key, templates)


def _mentions_types(attributes: DictAttr) -> bool:
    return not all(isinstance(value, DenseArrayAttr | IntegerAttr | UnitAttr) for _, value in attributes.entries)


def _without_sizes(key: str) -> tuple[str, list[str]]:
    """A key that leaves out the sizes of each plain memref and tensor, and the text of those types."""
    parts = _split_at_shaped_types(key)
    texts = parts[1::3]
    for number, text in enumerate(texts):
        parts[3 * number + 1] = text[0]
    return "\n".join(parts), texts


def _remember_for_any_size(reader: Reader, key: str, templates: Templates) -> None:
    """The template holds for other sizes if the line spells out each of the op's shaped types, once."""
    general, texts = _without_sizes(key)
    template, spelled = templates.exact[key], [reader.type_spelled(text) for text in texts]
    types = {template.result, *[type for _, type in template.operands]}
    shaped = {type for type in types if isinstance(type, MemRefType | TensorType)}
    derived = [type for type in types - shaped if isinstance(type, ShapedType) and type.text not in key]
    if texts and len(spelled) == len(shaped) and set(spelled) == shaped and not derived:
        templates.for_any_size[general] = template, spelled


def _adapt_to_sizes(reader: Reader, key: str, templates: Templates) -> Template | None:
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
    templates.exact[key] = Template(model.kind, model.attributes, operands, result, model.name_count)
    return templates.exact[key]
