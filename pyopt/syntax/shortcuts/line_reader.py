"""The fast path of the reader: builds the ops whose lines have a template.

Whatever doesn't fit one exactly is left to the token-by-token reader, which also owns every error.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from pyopt.ir.graph import Block, Value
from pyopt.syntax.reading.scanner import DEFINITION, LABEL, SPACE
from pyopt.syntax.reading.scopes import NamedArgument, Use
from pyopt.syntax.shortcuts.line_templates import EQUALS, LabelTemplate, Template, Templates, adapt_to_sizes

if TYPE_CHECKING:
    from pyopt.syntax.reading.reader import Reader

# The end of a line, if what follows can't continue an op: a brace, a label, results or an op's name.
_NEXT_OP = r'[}^]|%[^\n=()[\]{}"/]*+=|[a-z_]++\.[A-Za-z]|return\b|"[\w.]++"\('
_ends_op = re.compile(rf"\n{SPACE}(?={_NEXT_OP})", re.ASCII).match
_may_define = lru_cache(maxsize=1 << 16)(DEFINITION.fullmatch)
_blank = object.__new__


def read_known_lines(reader: Reader, block: Block, templates: Templates) -> bool:
    """Appends ops to `block` for as long as their lines have a template, or up to one with a region.

    Behind a branch, it goes on into the next block of the region, which is then the last one.

    If the answer is no, the next op must be read token by token. This is one long loop because it is the hottest.
    """
    table = reader.line_table()
    keys, known, row = table.keys, templates.exact, table.row_at(reader.pos)
    template = known.get(keys[row]) or adapt_to_sizes(reader, keys[row], templates)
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
            following = adapt_to_sizes(reader, keys[row + 1], templates)
            if following is None and not _ends_op(reader.text, table.ends[row]):
                break
        if template.is_located and not names[at + template.name_count - 1].startswith("#"):
            break
        successors: tuple[Block, ...] = ()
        if template.successors:
            successors = _successors(reader, template, names[at : at + template.name_count], starts[row])
            if not successors:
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
            op.results, op.location = (result,), (source, base + starts[row] + len(name) + EQUALS)
        for value in operands:
            value.users[op] = None
        op.operands, op.attributes = operands, template.attributes
        op.regions, op.successors = (), successors
        for successor in successors:
            successor.users[op] = None
        op.parent, op.prev, op.next = block, last, None
        if last is None:
            block.first = op
        else:
            last.next = op
        at += template.name_count
        if template.is_located:
            reader.later_locations.append((op, names[at - 1], table.ends[row] - len(names[at - 1]) - 1))
        last, template, row = op, following, row + 1
        if successors and (label := templates.labels.get(keys[row])) and (template := known.get(keys[row + 1])):
            if not (opened := _open_block(reader, block, label, names[at : at + label.name_count], starts[row])):
                template = None
                break
            block.last = op
            block, last, at, row = opened, None, at + label.name_count, row + 1
    if row != first_row:
        block.last, table.bookmark = last, (row, at)
        reader.last_end, reader.pos = table.end_of(row - 1), starts[row]
        if not keys[row]:  # the table may have ended within a gap
            reader.advance(reader.last_end)
    if template and template.opens:
        own_names, brace = names[at : at + template.name_count], table.ends[row] - 1
        return _read_region_op(reader, block, template, operands, own_names, brace)
    return row != first_row


def _successors(reader: Reader, template: Template, names: list[str], start: int) -> tuple[Block, ...]:
    """Nothing if one of the names is no label."""
    blocks = []
    for slot, offset in template.successors:
        if not (block := reader.labels.blocks.get(names[slot])):
            if not LABEL.fullmatch(names[slot]):
                return ()
            block = reader.labels.resolve(names[slot], start + offset + len("".join(names[:slot])))
        blocks.append(block)
    return tuple(blocks)


def _open_block(reader: Reader, before: Block, label: LabelTemplate, names: list[str], start: int) -> Block | None:
    """Nothing if one of the names doesn't fit its place."""
    if not LABEL.fullmatch(names[0]) or not all(map(_may_define, names[1 : 1 + len(label.arguments)])):
        return None
    block = before.region.insert(reader.labels.define(names[0], start))
    for slot, (offset, type, location) in enumerate(label.arguments, 1):
        start += len(names[slot - 1])
        argument = block.add_argument(type, location or reader.location(start + offset))
        reader.values.define(names[slot], argument, start + offset)
    return block


def _read_region_op(
    reader: Reader, block: Block, template: Template, operands: tuple[Value, ...], names: list[str], brace: int
) -> bool:
    """Reads the region. Unless it ends the op, it is then set aside for the token-by-token reader."""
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
    closed, location = reader.last_end, reader.accept_location()
    if not _ends_op(reader.text, reader.last_end):
        reader.set_aside[brace] = region, closed
        reader.pos = start
        return False
    op = template.kind.create(operands, results, template.attributes, (region,), (), reader.location(op_pos))
    reader.locate(op, location)
    block.insert(op)
    if results:
        reader.values.define_group(Use(names[0], start), op.results)
    return True
