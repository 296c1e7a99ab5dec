"""Shares the functions of a large module out among processes, with the output that one process gives.

Each process reads the file with empty lines for the functions of the other shards, so that aliases, the module's
header and all line numbers stay as they are. It runs the pipeline and prints its own ops. Functions are found
by their indentation alone. If that guess is wrong, or anything at all needs to be reported, the result is
dropped and the caller does the work in one process.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from pyopt.driver.chunks import read_chunks
from pyopt.driver.settings import Settings
from pyopt.driver.workers import available_processes, map_in_processes
from pyopt.editions import Edition, using_edition
from pyopt.ir.interned import Spelled
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.support.diagnostics import CompileError, Diagnostic, Error, reporting_to
from pyopt.support.source import Source
from pyopt.syntax import aliases
from pyopt.syntax.functions import FunctionLike
from pyopt.syntax.printer import Printer, finish_text

SHARD_SIZE = 100_000  # fewer characters aren't worth a process
_HEADER = re.compile(r"func (?:private |nested |public )?@([\w$.]+)\([^\n]*\{\n")


class _Function(NamedTuple):
    name: str
    start: int
    end: int


class _Printed(NamedTuple):
    """A module with only the ops of one shard. Its text still has the marks of the process that printed it."""

    text: str
    marked: dict[str, Spelled]
    symbols: list[str]
    edition: Edition


def process_in_shards(source: Source, settings: Settings, transform: Callable[[Op], None]) -> str | None:
    """`transform` verifies a module and runs passes that treat each of its ops alone."""
    count = min(available_processes(), len(source.text) // SHARD_SIZE)
    functions = _find_functions(source.text) if count > 1 and "{-#" not in source.text else []
    firsts = _first_of_each_shard(functions, count)
    if len(firsts) < 2:
        return None
    shards = map_in_processes(
        lambda shard: _Shard(source, functions, firsts, shard).process(settings, transform), range(len(firsts))
    )
    symbols = [name for shard in shards or () for name in shard.symbols]
    if not shards or len(set(symbols)) < len(symbols) or len({shard.edition for shard in shards}) > 1:
        return None
    texts = [aliases.adopt_marks(shard.text, shard.marked) for shard in shards]
    bodies = [text[text.index("\n") : text.rindex("\n")] for text in texts]
    header, footer = texts[0].partition("\n")[0], texts[0].rpartition("\n")[2]
    with using_edition(shards[0].edition):
        return finish_text("".join([header, *bodies, "\n", footer]), settings.printing)


def _find_functions(text: str) -> list[_Function]:
    """Each function from its first line to the next that has a `}` at the same indentation."""
    functions, end = [], 0
    while header := _HEADER.search(text, end):
        start = text.rfind("\n", 0, header.start()) + 1
        indent = text[start : header.start()].removesuffix("func.")
        if indent.strip():
            end = header.end()
            continue
        end = text.find("\n", text.find(f"\n{indent}}}", header.end() - 1) + 1)
        if end < header.end():
            break
        functions.append(_Function(header[1], start, end))
    return functions


def _first_of_each_shard(functions: list[_Function], count: int) -> list[_Function]:
    """Shards of about equal length."""
    span = functions[-1].end - functions[0].start if functions else 1
    by_shard = {(it.start - functions[0].start) * count // span: it for it in reversed(functions)}
    return sorted(by_shard.values(), key=lambda function: function.start)


class _Shard:
    def __init__(self, source: Source, functions: list[_Function], firsts: list[_Function], position: int) -> None:
        self.first = firsts[position] if position else None
        self.following = firsts[position + 1] if position + 1 < len(firsts) else None
        text = source.text
        own = range(self.first.start if self.first else 0, self.following.start if self.following else len(text))
        needed = {*re.findall(r'@"?([\w$.]+)', text[own.start : own.stop]), *[first.name for first in firsts]}
        parts, end = [], 0
        for function in functions:
            if function.start not in own and function.name not in needed:
                parts += [text[end : function.start], "\n" * text.count("\n", function.start, function.end)]
                end = function.end
        self.source = Source("".join([*parts, text[end:]]), source.name)

    def process(self, settings: Settings, transform: Callable[[Op], None]) -> _Printed | None:
        (chunk,), edition, conflict = read_chunks(self.source, settings)
        module, diagnostics = chunk.content, list[Diagnostic]()
        if conflict or isinstance(module, CompileError) or not (own := self._own_ops(module)):
            return None
        ops = module.regions[0].entry.ops
        for op in ops:
            if op not in own and isinstance(op, FunctionLike):  # it is here only for its signature
                op.body.take()
                op.sym_visibility = "private"
        with using_edition(edition), reporting_to(diagnostics.append):
            try:
                transform(module)
            except Error:
                return None
            if diagnostics or module.regions[0].entry.ops != ops:
                return None
            for op in ops:
                if op not in own:
                    op.erase()
            text = Printer(module, settings.printing).op(module)
        return _Printed(text, aliases.marks_in(text), list(own.values()), edition)

    def _own_ops(self, module: Op) -> dict[Op, str]:
        """The ops of this shard with their names, if the module holds only symbols and the shard ends at two."""
        block = module.regions[0].blocks[0] if len(module.regions) == 1 and module.regions[0].blocks else ()
        named = [(op, name) for op in block if (name := symbol_name(op)) is not None and not op.results]
        names = [name for _, name in named]
        ends = [function.name for function in (self.first, self.following) if function]
        if len(named) < len(list(block)) or not all(names.count(name) == 1 for name in ends):
            return {}
        start = names.index(self.first.name) if self.first else 0
        return dict(named[start : names.index(self.following.name) if self.following else None])
