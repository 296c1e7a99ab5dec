"""Reproducers: files that hold IR and, among their resources, the pipeline that fails on it.

The group `mlir_reproducer` is mlir-opt's, which allows no other keys in it. What else pyopt needs is in a group of its
own. Later releases must be able to open these files: add keys, and never change what one means.
"""

import contextlib
import io
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from pyopt.driver.chunks import REPRODUCER_GROUPS, Chunk
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.output import warn, write_extra
from pyopt.driver.settings import Request, Settings
from pyopt.editions import Edition, Evidence, current_edition, using_edition
from pyopt.ir.attributes import quote
from pyopt.ir.crashes import Crash
from pyopt.ir.operation import Op
from pyopt.ir.plugins import loaded_files
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import Nest, PassManager, Step
from pyopt.rewrite.options import Option
from pyopt.support.diagnostics import CompileError, UsageError, reporting_to
from pyopt.support.source import Source, to_bytes
from pyopt.syntax.printing.aliases import ForeignResources
from pyopt.syntax.printing.printer import PrintOptions, print_op
from pyopt.syntax.reading.file_reader import read_file, spell_resource_groups
from pyopt.syntax.reading.reader import Reader

_Entries = Mapping[str, str | bool]

_SHARED, _OWN = REPRODUCER_GROUPS
_STORED_FLAGS = ("allow_unregistered_dialect", "no_implicit_module")


# Writing.


def write_reproducer(chunk: Chunk, edition: Edition, settings: Settings, is_crash: bool) -> str | None:
    """Gives a note for the user or, if it was no pass that failed, nothing."""
    path = settings.mlir_pass_pipeline_crash_reproducer
    if path == os.devnull:
        return None
    try:
        with using_edition(edition):
            text = _before_failing_pass(chunk, settings) or (is_crash and _before_all_passes(chunk, settings))
        if not text:
            return None
        if not path:
            handle, path = tempfile.mkstemp(prefix="pyopt-reproducer-", suffix=".mlir")
            os.close(handle)
        write_extra(path, to_bytes(text), "the reproducer")
    except Exception as reason:  # nothing may hide the failure itself
        return f"note: no reproducer was written: {reason}"
    return f"note: wrote a reproducer to '{path}'; --run-reproducer replays it"


class _Rewinder(PassManager):
    """Can take back the pass that ran last."""

    def _run(self, items: Sequence[Step | Nest], op: Op) -> None:
        for item in items:
            if isinstance(item, Step):
                self.step, self.op, self.copy, self.edition = item, op, op.clone(), current_edition()
            super()._run([item], op)

    def rewind(self) -> tuple[Op, Nest]:
        """The top-level op as it was, and a pipeline of that pass alone."""
        if block := self.op.parent:
            block.insert(self.copy, self.op)
            block.remove(self.op)
        root, pipeline = self.copy, Nest(self.copy.name, [self.step])
        for root in self.copy.ancestors():
            pipeline = Nest(root.name, [pipeline])
        return root, pipeline


def _before_failing_pass(chunk: Chunk, settings: Settings) -> str | None:
    """Runs the pipeline again. The first run kept no copies, so that it costs nothing when all goes well."""
    if not settings.verify_each or not (root := _read_again(chunk, settings)):
        return None
    manager, muted = _Rewinder(), io.StringIO()
    with (
        using_edition(current_edition()),
        reporting_to(lambda _: None),
        contextlib.redirect_stdout(muted),
        contextlib.redirect_stderr(muted),
    ):
        try:
            manager.run(Pipeline(settings).for_root(root).items, root)
        except (Crash, CompileError):
            with using_edition(manager.edition):
                return _spell(*manager.rewind(), settings, chunk)
    return None


def _before_all_passes(chunk: Chunk, settings: Settings) -> str | None:
    """For IR that may be invalid between the passes, and for a crash that doesn't come again."""
    root = _read_again(chunk, settings)
    return _spell(root, Pipeline(settings).for_root(root), settings, chunk) if root else None


def _read_again(chunk: Chunk, settings: Settings) -> Op | None:
    root = Chunk(chunk.source, chunk.span, settings, Evidence()).content
    if isinstance(root, Op):
        with contextlib.suppress(CompileError):
            verify(root)
            return root
    return None


def _spell(root: Op, pipeline: Nest, settings: Settings, chunk: Chunk) -> str:
    dialects = chunk.printing.foreign_resources.dialects
    shared: _Entries = {
        "pipeline": _spell_pipeline(pipeline),
        "disable_threading": settings.mlir_disable_threading,
        "verify_each": settings.verify_each,
    }
    own: dict[str, str | bool] = {"edition": current_edition().until}
    own |= {flag: True for flag in _STORED_FLAGS if getattr(settings, flag)}
    own |= {f"plugin_{number}": path for number, path in enumerate(loaded_files)}
    resources = spell_resource_groups({_SHARED: _spell_entries(shared), _OWN: _spell_entries(own)})
    return print_op(root, PrintOptions(foreign_resources=ForeignResources(dialects, resources))) + "\n"


def _spell_entries(entries: _Entries) -> list[str]:
    return [f"{key}: {quote(it) if isinstance(it, str) else Option.spell(it)}" for key, it in entries.items()]


def _spell_pipeline(item: Step | Nest) -> str:
    """Only the options that were given, since another tool or release may lack the others."""
    if isinstance(item, Nest):
        return f"{item.anchor}({', '.join(map(_spell_pipeline, item.items))})"
    options = " ".join(f"{name.replace('_', '-')}={Option.spell(value)}" for name, value in item.arguments.items())
    return item.definition.name + (f"{{{options}}}" if options else "")


# Reading.


def settings_for_replay(source: Source, settings: Settings) -> Settings:
    """What the user asked for, with the pipeline and the flags that the file holds."""
    if settings.requests:
        raise UsageError("--run-reproducer takes its passes from the file, so no others can be given")
    groups = _read_groups(source)
    shared, own = groups.get(_SHARED, {}), groups.get(_OWN, {})
    pipeline, edition = shared.get("pipeline"), own.get("edition")
    if not isinstance(pipeline, str):
        raise UsageError(f"'{source.name}' is no reproducer: it has no pipeline under '{_SHARED}'")
    if edition is not None and not re.fullmatch(r"\d{4}(-\d\d-\d\d\+?)?", str(edition)):
        raise UsageError(f"the reproducer's edition must be a date, unlike {edition!r}")
    _name_missing_plugins([str(path) for key, path in own.items() if key.startswith("plugin_")])
    flags: dict[str, Any] = {flag: True for flag in _STORED_FLAGS if own.get(flag) is True}
    return settings._replace(
        requests=[Request(None, pipeline)],
        edition=settings.edition or (str(edition) if edition else None),
        verify_each=settings.verify_each and shared.get("verify_each") is not False,
        mlir_disable_threading=True,
        **flags,
    )


def _read_groups(source: Source) -> dict[str, _Entries]:
    """Reads only the resources, which end a text: the ops may need the flags that are stored there."""
    starts = [found.start() for found in re.finditer(r"^[ \t]*\{-#", source.text, re.MULTILINE)]
    reader = Reader(source, starts[-1] if starts else len(source.text), len(source.text), allow_unregistered=True)
    read_file(reader)
    return {name: dict(map(_read_entry, entries)) for name, entries in reader.external_resources.items()}


def _read_entry(text: str) -> tuple[str, str | bool]:
    reader = Reader(Source(text))
    key = reader.read_key()
    reader.expect(":")
    word = reader.accept_one_of("true", "false")
    return key, word == "true" if word else reader.read_string()


def _name_missing_plugins(paths: list[str]) -> None:
    """Loading them would let any file that is passed around run code."""
    loaded = set(map(os.path.basename, loaded_files))
    for path in paths:
        if os.path.basename(path) not in loaded:
            warn(f"the reproducer was made with the plug-in {path!r}; if you trust it, give it to --load")
