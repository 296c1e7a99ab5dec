"""One run of the tool, from the input's text to the output's."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from pyopt.driver.chunks import Chunk, read_chunks, split
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.output import protecting, read_source, require_own_files, say, say_diagnostic, show, write_output
from pyopt.driver.round_trip import check_round_trip
from pyopt.driver.settings import Settings
from pyopt.driver.terminal.progress import PassProgress
from pyopt.driver.views.timing import Statistics, Timer
from pyopt.editions import Edition, using_edition
from pyopt.ir.crashes import Crash
from pyopt.ir.operation import Op
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import Observer, PassManager
from pyopt.support.diagnostics import CompileError, Diagnostic, UsageError, reporting_to
from pyopt.support.explanations import explaining
from pyopt.support.printouts import printing_to
from pyopt.support.source import Source, to_bytes
from pyopt.syntax.printing.aliases import Piece, spell_pieces
from pyopt.syntax.printing.printer import PrintOptions, print_in_pieces, print_op

if TYPE_CHECKING:
    from pyopt.driver.views.workbench import Workbench

_PARALLEL_SIZE = 40_000  # characters below which it isn't worth importing the code for several processes
_SHARDED_SIZE = 200_000  # likewise for one module, which must give two shards
_SAMPLES, _SAMPLE_SIZE = 8, 1000


class _Outcome(NamedTuple):
    """Of one chunk. The text is empty if it fails."""

    text: list[Piece]
    messages: list[str]
    has_errors: bool


class Session:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.timer, self.statistics = Timer(), Statistics()
        self.pipeline = Pipeline(settings)
        self.views = _workbench(settings) if settings.has_views else None
        self._watchers = self._observers()
        self.manager = PassManager(self._watchers or [PassProgress()], settings.verify_each)
        self.failed = False
        self._bytecode: list[bytes | memoryview] = []  # the output, in place of any text

    def _observers(self) -> list[Observer]:
        settings = self.settings
        observers: list[Observer] = []
        if settings.check_semantics and settings.check_semantics != "off":
            from pyopt.driver.checking import SemanticsChecker

            observers.append(SemanticsChecker(settings.check_semantics, settings.proof_limit))
        elif settings.prove and not settings.check_semantics:
            raise UsageError("--prove needs --check-semantics, or --equivalent-to with another file")
        if any(value for name, value in settings._asdict().items() if name.startswith("mlir_print_ir_")):
            from pyopt.driver.views.dumps import Dumper

            observers.append(Dumper(settings))
        observers += self.views.observers if self.views else []
        return observers + [self.statistics] * settings.mlir_pass_statistics + [self.timer] * settings.mlir_timing

    def run(self, input_path: str, output_path: str) -> bool:
        """Says whether all went well. If not, an output file stays as it was."""
        settings = self.settings
        extras = {"--report": settings.report, "the reproducer": settings.mlir_pass_pipeline_crash_reproducer}
        with protecting(input_path):
            require_own_files(extras, output_path)
            return self._run(input_path, output_path)

    def _run(self, input_path: str, output_path: str) -> bool:
        settings = self.settings
        source = read_source(input_path)
        if settings.run_reproducer:
            self._prepare_replay(source)
        with self.views.watching_run(input_path) if self.views else nullcontext():
            spans = split(source, settings.split_input_file)
            _check_bytecode_flags(settings, len(spans))
            texts = self._process_in_parallel(source, spans) or self._process_in_turn(source, spans, output_path)
        if output_path == "-" or not self.failed:
            with self.timer.phase("Output"):
                write_output(output_path, self._bytecode or self._joined(texts))
        if settings.mlir_pass_statistics:
            say(self.statistics.report())
        if settings.mlir_timing:
            say(self.timer.report())
        return not self.failed

    def _joined(self, texts: list[list[Piece]]) -> Iterator[bytes]:
        marker = self.settings.output_split_marker
        pieces = [piece for text in texts for piece in (marker and marker + "\n", *text)][1:]
        return map(to_bytes, spell_pieces(pieces))

    def _prepare_replay(self, source: Source) -> None:
        from pyopt.driver.reproducers import settings_for_replay

        self.settings = settings_for_replay(source, self.settings)
        self.pipeline = Pipeline(self.settings)
        self.manager.verify_each = self.settings.verify_each

    def _process_in_parallel(self, source: Source, spans: list[range]) -> list[list[Piece]] | None:
        settings = self.settings
        is_watched = self._watchers or self.views or settings.dump_pass_pipeline
        if is_watched or settings.mlir_disable_threading or settings.mlir_pass_pipeline_crash_reproducer:
            return None
        if settings.emit_bytecode:
            return None
        if len(source.text) < _PARALLEL_SIZE or _is_mostly_weights(source.text) or not self.pipeline.may_fork():
            return None
        if len(spans) == 1:
            return self._process_in_shards(source)
        from pyopt.driver.parallel.chunk_groups import process_in_groups

        return [self._conclude(it) for it in process_in_groups(source, spans, settings, self._process) or ()]

    def _process_in_shards(self, source: Source) -> list[list[Piece]] | None:
        settings = self.settings
        prints_as_one = settings.printing.generic or settings.printing.unique_names or settings.printing.skip_regions
        needs_whole_module = settings.verify_roundtrip or prints_as_one or settings.no_implicit_module
        if (
            len(source.text) < _SHARDED_SIZE
            or needs_whole_module
            or settings.verify_diagnostics
            or not self.pipeline.is_local()
        ):
            return None
        if not _may_define_several_functions(source.text):
            return None
        from pyopt.driver.parallel.shards import process_in_shards

        text = process_in_shards(source, settings._replace(split_input_file=None), self._transform)
        return None if text is None else [self._terminated(text)]

    def _process_in_turn(self, source: Source, spans: list[range], output_path: str) -> list[list[Piece]]:
        """Gives the texts that are still to be written."""

        def show_after_earlier_chunks(printout: str) -> None:
            if output_path == "-":
                write_output("-", self._joined([*texts, []]))
                texts.clear()
            show(printout)

        with self.timer.phase("Parser"):
            chunks, edition, conflict = read_chunks(source, self.settings, spans)
        if conflict:
            self._tell(conflict.render())
        texts: list[list[Piece]] = []
        for chunk in chunks:
            try:
                # The edition is set anew for each chunk, since a pass may switch it.
                with using_edition(edition), printing_to(show_after_earlier_chunks):
                    texts.append(self._conclude(self._process(chunk)))
            except Crash as crash:
                if crash.pass_name and (note := self._reproduce(chunk, edition, is_crash=True)):
                    crash.add_note(note)
                raise
            is_wanted = not texts[-1] and self.settings.mlir_pass_pipeline_crash_reproducer
            if is_wanted and (note := self._reproduce(chunk, edition, is_crash=False)):
                say(note)
        return texts

    def _reproduce(self, chunk: Chunk, edition: Edition, is_crash: bool) -> str | None:
        from pyopt.driver.reproducers import write_reproducer

        return write_reproducer(chunk, edition, self.settings, is_crash)

    def _process(self, chunk: Chunk) -> _Outcome:
        diagnostics: list[Diagnostic] = []
        text: list[Piece] = []
        try:
            with reporting_to(diagnostics.append):
                text = self._compile(chunk)
        except CompileError as error:
            if isinstance(error.op, Op) and self._shows_ops:
                shown = print_op(error.op, _IN_NOTES, scope=error.op.top_level_op)
                error.note(error.diagnostic.location, "see current operation: " + "\n" * ("\n" in shown) + shown)
            diagnostics.append(error.diagnostic)
        if mode := self.settings.verify_diagnostics:
            from pyopt.driver.expectations import mismatches

            diagnostics = mismatches(chunk.source, chunk.span, diagnostics, only_expected=mode == "only-expected")
        messages = [diagnostic.render(chunk.source) for diagnostic in diagnostics]
        return _Outcome(text, messages, any(diagnostic.severity == "error" for diagnostic in diagnostics))

    def _conclude(self, outcome: _Outcome) -> list[Piece]:
        for message in outcome.messages:
            self._tell(message)
        self.failed |= outcome.has_errors
        return outcome.text

    def _tell(self, message: str) -> None:
        say_diagnostic(message)
        if self.views:
            self.views.add_message(message)

    @property
    def _shows_ops(self) -> bool:
        return self.settings.mlir_print_op_on_diagnostic and not self.settings.verify_diagnostics

    def _compile(self, chunk: Chunk) -> list[Piece]:
        root = chunk.content
        if isinstance(root, CompileError):
            raise root
        keeper = self.views and self.views.keeper
        if keeper and chunk.spelling:
            keeper.adopt(chunk.spelling)
        self._transform(root)
        with self.timer.phase("Output"):
            if self.settings.emit_bytecode:
                from pyopt.driver.bytecode import to_bytecode

                self._bytecode = to_bytecode(root, chunk.printing, self.settings.emit_bytecode_version)
                return [""]
            text: list[Piece] = (
                [keeper.print(root, chunk.printing)] if keeper else print_in_pieces(root, chunk.printing)
            )
            return self._terminated(text)

    def _terminated(self, text: list[Piece]) -> list[Piece]:
        return [*text, "\n" if self.settings.mlir_print_local_scope else "\n\n"]

    def _transform(self, root: Op) -> None:
        with self.timer.phase("Parser"):
            verify(root)
        if self.settings.verify_roundtrip:
            check_round_trip(root, PrintOptions())
        pipeline = self.pipeline.for_root(root)
        if self.settings.dump_pass_pipeline:
            say(f"Pass Manager with {len(pipeline.items)} passes:\n{pipeline.spell()}\n")
        with explaining(self.settings.explain), self.views.watching_pipeline(root) if self.views else nullcontext():
            self.manager.run(pipeline.items, root)
        if pipeline.items and not self.settings.verify_each:
            verify(root)  # the custom form takes valid IR for granted


def _check_bytecode_flags(settings: Settings, chunk_count: int) -> None:
    if settings.emit_bytecode_version is not None and not settings.emit_bytecode:
        raise UsageError("--emit-bytecode-version needs --emit-bytecode")
    if settings.emit_bytecode and chunk_count > 1:
        raise UsageError(f"bytecode holds one module, but --split-input-file finds {chunk_count}")


def _may_define_several_functions(text: str) -> bool:
    """Whether one starts in the second half. An exported model is one long function, and gives no shards."""
    return text.find("func ", len(text) // 2) >= 0


def _is_mostly_weights(text: str) -> bool:
    """Judges by a few samples. Digits cost less to read than to send to another process."""
    samples = [text[start : start + _SAMPLE_SIZE] for start in range(0, len(text), len(text) // _SAMPLES)]
    return 2 * sum(2 * max(map(len, sample.split(" "))) > _SAMPLE_SIZE for sample in samples) > _SAMPLES


def _workbench(settings: Settings) -> "Workbench":
    from pyopt.driver.views.workbench import Workbench

    return Workbench(settings)


_IN_NOTES = PrintOptions(generic=True, local_scope=True, elide_above=16, resources=False)
