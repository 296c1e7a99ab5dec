"""Shares the functions of a large module out among processes, with the output that one process gives.

A shard is a run of functions. Its text also has all that stands around the functions of the file, and the headers
of those that it calls. A process reads that, runs the pipeline and prints the shard's own ops. If the text was cut
wrongly, or anything at all needs to be reported, the result is dropped and the caller does the work in one process.
"""

from collections.abc import Callable
from typing import NamedTuple

from pyopt.driver.chunks import Definitions, Experience, read_chunks
from pyopt.driver.parallel.outline import Function, Outline
from pyopt.driver.parallel.workers import MOST_ITEMS, available_processes, map_in_processes
from pyopt.driver.settings import Settings
from pyopt.editions import Edition, using_edition
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interned import Spelled
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.support.diagnostics import CompileError, Diagnostic, Error, reporting_to
from pyopt.support.limits import ALIAS_EXPANSION_ALLOWANCE
from pyopt.support.source import Source
from pyopt.syntax.printing import aliases
from pyopt.syntax.printing.printer import Printer, finish_text

SHARD_SIZE = 100_000  # fewer characters aren't worth a shard
_SHARDS_PER_PROCESS = 16  # small ones let all processes end together
_REPEATED_SHARE = 20  # a shard is at least so many times as long as the text that each must read

# A shard's first function, and the one after its last. `None` stands for the start or the end of the file.
_Shard = tuple[Function | None, Function | None]


class _Printed(NamedTuple):
    """A module with only the ops of one shard. Its text still has the marks of the process that printed it."""

    text: str
    marked: dict[str, Spelled]
    symbols: list[str]
    edition: Edition
    definitions: Definitions


def process_in_shards(
    source: Source, settings: Settings, transform: Callable[[Op], None]
) -> list[aliases.Piece] | None:
    """`transform` verifies a module and runs passes that treat each of its ops alone."""
    if available_processes() < 2 or "{-#" in source.text:
        return None
    outline = Outline(source.text)
    cuts = _cuts(outline)
    if not cuts:
        return None
    worker = _Worker(outline, source.name, settings, transform)
    shards = map_in_processes(worker.process, list(zip([None, *cuts], [*cuts, None], strict=True)))
    symbols = [name for shard in shards or () for name in shard.symbols]
    if not shards or len(set(symbols)) < len(symbols) or len({shard.edition for shard in shards}) > 1:
        return None
    if not _fit_together([shard.definitions for shard in shards]):
        return None
    texts = [aliases.adopt_marks(shard.text, shard.marked) for shard in shards]
    bodies = [text[text.index("\n") : text.rindex("\n")] for text in texts]
    header, footer = texts[0].partition("\n")[0], texts[0].rpartition("\n")[2]
    with using_edition(shards[0].edition):
        return finish_text("".join([header, *bodies, "\n", footer]), settings.printing)


def _fit_together(definitions: list[Definitions]) -> bool:
    """Whether one reader would take them all. An alias that only some shards see may be defined twice."""
    distinct = {entry for it in definitions for entry in it.distinct_values.items()}
    return (
        len(dict(distinct)) == len(distinct)
        and all(it.aliases == definitions[0].aliases for it in definitions)
        and sum(it.expansion for it in definitions) <= ALIAS_EXPANSION_ALLOWANCE
    )


def _cuts(outline: Outline) -> list[Function]:
    """The first function of each shard but the first. Shards are of about equal length."""
    functions, processes = outline.functions, available_processes()
    if not functions:
        return []
    start, length = functions[0].start, functions[-1].end - functions[0].start
    repeated = 1 + sum(piece.end - piece.start for piece in outline.rest)
    count = max(processes, min(processes * _SHARDS_PER_PROCESS, length // (_REPEATED_SHARE * repeated)))
    count = min(count, length // SHARD_SIZE, MOST_ITEMS)
    firsts = {(function.start - start) * count // length: function for function in reversed(functions)}
    return [firsts[shard] for shard in sorted(firsts)[1:]]


class _Worker:
    """Each process has a copy, and brings to a shard what it has learnt from reading the ones before."""

    def __init__(self, outline: Outline, name: str, settings: Settings, transform: Callable[[Op], None]) -> None:
        self.outline, self.name, self.settings, self.transform = outline, name, settings, transform
        self.experience = Experience()

    def process(self, shard: _Shard) -> _Printed | None:
        source = Source(self.outline.excerpt(*shard), self.name)
        (chunk,), edition, conflict = read_chunks(source, self.settings, experience=self.experience)
        module, diagnostics = chunk.content, list[Diagnostic]()
        if conflict or chunk.needs_whole_file:
            return None
        if isinstance(module, CompileError) or not (own := _own_ops(module, shard)):
            return None
        ops = module.regions[0].entry.ops
        for op in ops:
            if op not in own and isinstance(op, FunctionLike):  # it is here only for its signature
                op.body.take()
                op.sym_visibility = "private"
        with using_edition(edition), reporting_to(diagnostics.append):
            try:
                self.transform(module)
            except Error:
                return None
            if diagnostics or module.regions[0].entry.ops != ops:
                return None
            for op in ops:
                if op not in own:
                    op.erase()
            text = Printer(module, self.settings.printing).op(module)
        return _Printed(text, aliases.marks_in(text), list(own.values()), edition, chunk.definitions)


def _own_ops(module: Op, shard: _Shard) -> dict[Op, str]:
    """The ops of the shard with their names, if the module holds only symbols and the shard ends at two."""
    block = module.regions[0].blocks[0] if len(module.regions) == 1 and module.regions[0].blocks else ()
    named = [(op, name) for op in block if (name := symbol_name(op)) is not None and not op.results]
    names = [name for _, name in named]
    if len(named) < len(list(block)) or not all(names.count(end.name) == 1 for end in shard if end):
        return {}
    start, stop = [names.index(end.name) if end else None for end in shard]
    return dict(named[start:stop])
