"""Cuts a file at its split markers, and reads each chunk."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.driver.output import say_diagnostic
from pyopt.driver.settings import Settings
from pyopt.editions import NAMED_EDITIONS, Edition, Evidence, using_edition
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError, Diagnostic
from pyopt.support.source import Source
from pyopt.syntax.reading.file_reader import foreign_resources, read_file
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.shortcuts.line_templates import Templates

if TYPE_CHECKING:
    from pyopt.syntax.spelling import Spelling

REPRODUCER_GROUPS = ("mlir_reproducer", "pyopt_reproducer")  # among the external resources


class Experience:
    """What reading has shown so far. Only texts with the same aliases may share it."""

    def __init__(self) -> None:
        self.evidence = Evidence()
        self.templates: dict[str, Templates] = defaultdict(Templates)


class Definitions:
    """What a chunk has defined besides ops, for comparing it with the other parts of its module."""

    def __init__(self, reader: Reader) -> None:
        self.aliases, self.expansion = list(reader.aliases), reader.expansion
        self.distinct_values = reader.distinct_values


class Chunk:
    """A part of the file that is processed alone: its top-level op, or the error that reading it gave."""

    def __init__(
        self,
        source: Source,
        span: range,
        settings: Settings,
        evidence: Evidence,
        templates: dict[str, Templates] | None = None,
    ) -> None:
        self.source, self.span = source, span
        self.content: Op | CompileError
        unregistered = settings.allow_unregistered_dialect
        reader = _reader_class(settings)(
            source, span.start, span.stop, allow_unregistered=unregistered, evidence=evidence, templates=templates
        )
        try:
            self.content = read_file(reader, implicit_module=not settings.no_implicit_module)
        except CompileError as error:
            self.content = error
        for group in REPRODUCER_GROUPS if settings.run_reproducer else ():
            reader.external_resources.pop(group, None)
        self.definitions = Definitions(reader)
        # Parts of a file may agree on the edition to print, and yet not on the one that they are written in.
        self.needs_whole_file = bool(evidence.meant_before or (settings.edition and evidence.ambiguous))
        self.spelling: Spelling | None = getattr(reader, "spelling", None)
        self.printing = settings.printing._replace(foreign_resources=foreign_resources(reader))


def _reader_class(settings: Settings) -> type[Reader]:
    if not settings.keep_names:
        return Reader
    from pyopt.syntax.spelling import SpellingReader

    return SpellingReader


def read_chunks(
    source: Source, settings: Settings, spans: Sequence[range] = (), experience: Experience | None = None
) -> tuple[list[Chunk], Edition, Diagnostic | None]:
    """All chunks, or those at `spans`, are read before any is processed, since they share one edition.

    The diagnostic is the warning for a file that mixes editions.
    """
    evidence, templates = (experience.evidence, experience.templates) if experience else (Evidence(), None)
    spans = spans or split(source, settings.split_input_file)
    chunks = [Chunk(source, span, settings, evidence, templates) for span in spans]
    edition = evidence.edition()
    if settings.edition:
        edition = NAMED_EDITIONS.get(settings.edition, Edition(settings.edition))._replace(synonyms=edition.synonyms)
    written_in = evidence.origin(edition)
    if not all(map(edition.has, evidence.assumed)) or not all(map(written_in.has, evidence.ambiguous)):
        with using_edition(edition):
            chunks = [Chunk(source, chunk.span, settings, Evidence(written_in)) for chunk in chunks]
    return chunks, edition, None if settings.edition else evidence.conflict()


def split(source: Source, marker: str | None) -> list[range]:
    """The spans between the lines that start with `marker`."""
    if not marker:
        return [range(len(source.text))]
    spans, start = [], 0
    for line in re.finditer(rf"^[ \t]*({re.escape(marker[:-2] or marker)}.*)", source.text, re.MULTILINE):
        if line[1].startswith(marker):
            spans.append(range(start, line.start()))
            start = line.end()
        elif marker.startswith(line[1].rstrip()):
            say_diagnostic(Diagnostic("warning", (source, line.start(1)), "near miss with file split marker").render())
    return [*spans, range(start, len(source.text))]
