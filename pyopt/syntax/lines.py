"""The fast path of the reader: ops whose line, apart from value names, was read before.

Programs repeat few lines: `% = arith.addf %, % : f32` stands for every such addition. The first one is
read token by token, whatever its syntax, and leaves a template. Later ones cost two regular
expressions and a lookup. Whatever doesn't fit exactly is left to the token-by-token reader, which
also owns every error message.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.attributes import DictAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.syntax.scanner import SPACE, SUFFIX_NAME

if TYPE_CHECKING:
    from pyopt.syntax.reader import Reader

VALUE_NAME = rf"%{SUFFIX_NAME}(?:#\d+)?"
_split_at_values = re.compile(f"({VALUE_NAME})", re.ASCII).split

# A line counts only if what follows it can't continue the op: a brace, a label, results or an op's name.
_NEXT_OP = r'[}^]|%[^\n=()[\]{}"/]*+=|[a-z_]++\.[A-Za-z]|return\b|"[\w.]++"\('
_match_line = re.compile(rf"([^\n]*+)\n{SPACE}(?={_NEXT_OP})", re.ASCII).match


class Template(NamedTuple):
    kind: type[Op]
    attributes: DictAttr
    operands: list[tuple[int, Type]]  # where each operand's name is among the parts of the line, and its type
    result: Type | None


Templates = dict[str, Template]


def read_known_lines(reader: Reader, block: Block, templates: Templates) -> None:
    """Appends ops to `block` for as long as their lines have a template."""
    text, pos, source, base = reader.text, reader.pos, reader.source, reader.base
    defined, awaited = reader.values.defined, reader.values.awaited
    last, last_end = block.last, reader.last_end
    while line := _match_line(text, pos):
        parts = _split_at_values(line[1])
        template = templates.get("%".join(parts[::2]))
        if template is None:
            break
        kind, attributes, slots, result_type = template
        operands = []
        for slot, type in slots:
            value = defined.get(parts[slot])
            if value is None or value.type is not type:
                break
            operands.append(value)
        if len(operands) < len(slots) or len(parts) != 2 * len(slots) + (3 if result_type else 1):
            break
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
        for value in operands:
            value.users[op] = None
        # The rest of `Op.create` and `Block.insert`, whose calls would be a fifth of the time here.
        op.operands, op.attributes, op.location = tuple(operands), attributes, (source, base + pos)
        op.regions = op.successors = ()
        op.parent, op.prev, op.next = block, last, None
        if last:
            last.next = op
        else:
            block.first = op
        last, last_end, pos = op, line.end(1), line.end()
    block.last, reader.pos, reader.last_end = last, pos, last_end


def remember_line(reader: Reader, op: Op, start: int, name_pos: int, templates: Templates) -> None:
    """Leaves a template for an op that was just read from `start`, if its line says all about it."""
    line = _match_line(reader.text, start)
    if not line or line.end(1) != reader.last_end or len(op.results) > 1:
        return
    parts = _split_at_values(line[1])
    if name_pos - start != (len(parts[1]) + 3 if op.results and len(parts) > 1 else 0):
        return
    first_use = 3 if op.results else 1
    slots = {reader.values.defined.get(parts[slot]): slot for slot in range(first_use, len(parts), 2)}
    # With distinct values, each written once, there is just one way to match operands to names.
    if len(parts) - first_use == 2 * len(slots) == 2 * len(op.operands) and slots.keys() == set(op.operands):
        operands = [(slots[operand], operand.type) for operand in op.operands]
        result = op.results[0].type if op.results else None
        templates["%".join(parts[::2])] = Template(type(op), op.attributes, operands, result)
