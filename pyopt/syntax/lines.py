"""The fast path of the reader: ops whose line, apart from value names, was read before.

Programs repeat few lines: `% = arith.addf %, % : f32` stands for every such addition. The first one is read
token by token, whatever its syntax, and leaves a template. Later ones cost two regular expressions and a
lookup. The same goes for a line that opens an op's only region, if a bare `}` ends the op, and for a line
that differs only in the sizes of memrefs and tensors. Whatever doesn't fit exactly is left to the token-by-
token reader, which also owns every error.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.attributes import DenseArrayAttr, DictAttr, IntegerAttr, UnitAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType
from pyopt.ir.types import Type
from pyopt.syntax.formats import treats_types_as_text
from pyopt.syntax.scanner import SPACE, SUFFIX_NAME
from pyopt.syntax.scopes import NamedArgument, Use

if TYPE_CHECKING:
    from pyopt.syntax.reader import Reader

VALUE_NAME = rf"%{SUFFIX_NAME}(?:#\d+)?"
_split_at_values = re.compile(f"({VALUE_NAME})", re.ASCII).split
_split_at_shaped_types = re.compile(r"((?:memref|tensor)<(?:[\d?]++x)++(\w++)>)", re.ASCII).split

# A line counts only if what follows it can't continue the op: a brace, a label, results or an op's name.
_NEXT_OP = r'[}^]|%[^\n=()[\]{}"/]*+=|[a-z_]++\.[A-Za-z]|return\b|"[\w.]++"\('
_LONGEST_LINE = 1000  # or else each of the many ops on one line would scan all the rest of it
_match_line = re.compile(rf"([^\n]{{,{_LONGEST_LINE}}}+)\n{SPACE}(?={_NEXT_OP})", re.ASCII).match

Slots = list[tuple[int, Type]]  # where each name is among the parts of a line, and the type of its value


class Template(NamedTuple):
    kind: type[Op]
    attributes: DictAttr
    operands: Slots
    result: Type | None
    length: int  # the number of parts, which tells a value's name from a lone `%` in a string
    opens: Opening | None = None
    shaped: Sequence[Type | None] = ()  # the types to replace, if the key leaves their sizes out


class Opening(NamedTuple):
    """The rest of a template whose line ends with `{`."""

    arguments: Slots
    results: tuple[Type, ...]
    name_offset: int  # from the end of the results' name to the op's name


Templates = dict[str, Template]


def read_known_lines(reader: Reader, block: Block, templates: Templates) -> None:
    """Appends ops to `block` for as long as their lines have a template."""
    text, pos, source, base = reader.text, reader.pos, reader.source, reader.base
    defined, awaited = reader.values.defined, reader.values.awaited
    last, line = block.last, None
    while next_line := _match_line(text, pos):
        parts = _split_at_values(next_line[1])
        key = "%".join(parts[::2])
        template = templates.get(key) or _adapt_to_shapes(reader, key, templates)
        if template is None:
            break
        kind, attributes, slots, result_type, length, opens, _ = template
        if len(parts) != length:
            break
        operands: tuple[Value, ...] = ()
        for slot, type in slots:
            value = defined.get(parts[slot])
            if value is None or value.type is not type:
                break
            operands += (value,)
        if len(operands) < len(slots):
            break
        if opens:
            block.last, reader.pos = last, pos
            if not _read_region_op(reader, block, template, parts, operands, next_line.end(1) - 1):
                return
            last, pos, line = block.last, reader.pos, None
            continue
        op = object.__new__(kind)
        if result_type:
            name = parts[1]
            if name in defined or name in awaited or "#" in name:
                break
            result = defined[name] = Value(result_type, op, 0)
            op.results = (result,)
            pos += len(name) + 3
        else:
            op.results = ()
        # The rest of `Op.create` and `Block.insert`, whose calls would be a fifth of the time here.
        for value in operands:
            value.users[op] = None
        op.operands, op.attributes, op.location = operands, attributes, (source, base + pos)
        op.regions = op.successors = ()
        op.parent, op.prev, op.next = block, last, None
        if last:
            last.next = op
        else:
            block.first = op
        last, line, pos = op, next_line, next_line.end()
    block.last, reader.pos = last, pos
    if line:
        reader.last_end = line.end(1)


def _read_region_op(
    reader: Reader, block: Block, template: Template, parts: list[str], operands: tuple[Value, ...], brace: int
) -> bool:
    """Reads the region. If more than a `}` follows, the region is set aside for the token-by-token reader."""
    start, opens = reader.pos, template.opens
    assert opens
    names = [parts[slot] for slot, _ in opens.arguments] + parts[1:2] * bool(opens.results)
    if "#" in "".join(names):
        return False
    arguments = [
        NamedArgument(Use(parts[slot], start + len("".join(parts[:slot]))), type) for slot, type in opens.arguments
    ]
    name_pos = start + (len(parts[1]) + opens.name_offset if opens.results else 0)
    outer = reader.kind, reader.op_pos
    reader.kind, reader.op_pos, reader.pos = template.kind, name_pos, brace
    region = reader.read_region(arguments, final=True)
    reader.kind, reader.op_pos = outer
    rest = _match_line(reader.text, reader.last_end)
    if not rest or rest[1]:
        reader.set_aside[brace] = region, reader.last_end
        reader.pos = start
        return False
    op = template.kind.create(operands, opens.results, template.attributes, (region,), (), reader.location(name_pos))
    block.insert(op)
    reader.define_results(op, [(Use(parts[1], start), len(op.results))] if op.results else [])
    return True


def remember_line(reader: Reader, op: Op, start: int, name_pos: int, templates: Templates) -> None:
    """Leaves a template for an op that was just read from `start`, if its first line says all about it."""
    line = _match_line(reader.text, start)
    if not line:
        return
    parts = _split_at_values(line[1])
    first_use = 3 if op.results else 1
    if len(parts) < first_use or (op.results and name_pos - start > len(parts[1]) + len(parts[2])):
        return
    name_offset = name_pos - start - len(parts[1]) if op.results else 0
    slots = {parts[slot]: slot for slot in range(first_use, len(parts), 2)}
    opens = None
    if op.regions:
        region, brace, end, named = reader.last_region
        if op.regions != (region,) or (brace + 1, end) != (line.end(1), reader.last_end):
            return
        arguments = [(slots.pop(it.use.name), it.type) for it in named if it.use.name in slots and not it.location]
        if len(arguments) < len(named):
            return
        opens = Opening(arguments, op.result_types, name_offset)
    elif line.end(1) != reader.last_end or len(op.results) > 1 or name_offset not in (0, 3):
        return
    # With distinct values, each written once, there is just one way to match operands to names.
    by_value = {reader.values.defined.get(name): slot for name, slot in slots.items()}
    names = len(op.operands) + (len(opens.arguments) if opens else 0)
    if len(parts) == first_use + 2 * names and len(by_value) == len(op.operands) and by_value.keys() == {*op.operands}:
        operands = [(by_value[operand], operand.type) for operand in op.operands]
        result = op.results[0].type if op.results else None
        key = "%".join(parts[::2])
        templates[key] = Template(type(op), op.attributes, operands, result, len(parts), opens)
        if not opens and treats_types_as_text(type(op)) and not _mentions_types(op.attributes):
            _remember_for_other_shapes(reader, key, templates)


def _mentions_types(attributes: DictAttr) -> bool:
    return not all(isinstance(value, DenseArrayAttr | IntegerAttr | UnitAttr) for _, value in attributes.entries)


def _without_shapes(key: str) -> tuple[str, list[str]]:
    """A key that leaves out the sizes of each plain memref and tensor, and the text of those types."""
    parts = _split_at_shaped_types(key)
    texts = parts[1::3]
    del parts[1::3]
    return "\n".join(parts + [text[0] for text in texts]), texts


def _remember_for_other_shapes(reader: Reader, key: str, templates: Templates) -> None:
    """The template holds for other sizes if the line spells out each of the op's shaped types, once."""
    general, texts = _without_shapes(key)
    template, spelled = templates[key], [reader.type_spelled(text) for text in texts]
    types = {template.result, *[type for _, type in template.operands]}
    shaped = {type for type in types if isinstance(type, MemRefType | TensorType)}
    derived = [type for type in types - shaped if isinstance(type, ShapedType) and type.text not in key]
    if texts and len(spelled) == len(shaped) and set(spelled) == shaped and not derived:
        templates[general] = template._replace(shaped=spelled)


def _adapt_to_shapes(reader: Reader, key: str, templates: Templates) -> Template | None:
    if key.endswith("{"):
        return None
    general, texts = _without_shapes(key)
    template = templates.get(general) if texts else None
    spelled = [reader.type_spelled(text) for text in texts] if template else []
    if not template or None in spelled:
        return None
    kind, attributes, slots, result, length, _, shaped = template
    swap = dict(zip(shaped, spelled, strict=True)).get
    operands = [(slot, swap(type) or type) for slot, type in slots]
    adapted = templates[key] = Template(kind, attributes, operands, swap(result) or result, length)
    return adapted
