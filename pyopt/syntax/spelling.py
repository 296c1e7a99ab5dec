"""What the text says beyond the IR: the names of values and blocks, and the comments before ops."""

import re
from collections.abc import Sequence
from typing import Any

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import NamedArgument, Use

Names = dict[Value | Block, str]  # with the `%` or `^`. The results of one group all have its name.

_OWN_LINE_COMMENT = re.compile(r"^[ \t]*(//.*)", re.MULTILINE)
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0a-\x1f\x7f]")  # the printer has its own uses for some


class Spelling:
    def __init__(self) -> None:
        self.names: Names = {}
        self.comments: dict[Op, list[str]] = {}


class SpellingReader(Reader):
    """Notes the spelling as it reads. It takes the slow path, where each op and name passes through a method."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, fast=False, **options)
        self.spelling = Spelling()

    def read_op(self, block: Block) -> Op:
        comments = _OWN_LINE_COMMENT.findall(self.text, self.last_end, self.pos)
        op = super().read_op(block)
        if comments:
            self.spelling.comments[op] = [_CONTROL_CHARACTER.sub(" ", line).rstrip() for line in comments]
        return op

    def define_results(self, op: Op, groups: list[tuple[Use, int]]) -> None:
        super().define_results(op, groups)
        names = [use.name for use, count in groups for _ in range(count)]
        self.spelling.names.update(zip(op.results, names, strict=False))

    def _read_blocks(self, arguments: Sequence[NamedArgument]) -> Region:
        region = super()._read_blocks(arguments)
        self.spelling.names.update((block, label) for label, block in self.labels.blocks.items())
        return region

    def _read_block(self, block: Block, arguments: Sequence[NamedArgument]) -> None:
        super()._read_block(block, arguments)
        self.spelling.names.update(zip(block.arguments, [it.use.name for it in arguments], strict=True))
