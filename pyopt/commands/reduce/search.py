"""Tries edits in halving batches, and keeps each that leaves the failure as it was."""

import hashlib
from collections.abc import Callable

from pyopt.commands.reduce.edits import STRATEGIES, Strategy
from pyopt.commands.reduce.trials import without_places_and_names
from pyopt.driver.chunks import Chunk, read_chunks, split
from pyopt.driver.settings import Settings
from pyopt.editions import using_edition
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source, to_bytes
from pyopt.syntax.printing.printer import PrintOptions, print_op


def in_halving_batches(count: Callable[[], int], attempt: Callable[[slice], None]) -> None:
    """Offers all items, then each half, and so on down to each one. From the end, since uses follow definitions."""
    size = count()
    while size:
        stop = count()
        while stop > 0:
            attempt(slice(max(stop - size, 0), stop))
            stop = min(stop - size, count())
        size = min((size + 1) // 2, count()) if size > 1 else 0


class Search:
    """`best` is at all times a text that fails. `still_fails` also hears what is being dropped."""

    def __init__(self, text: str, settings: Settings, still_fails: Callable[[str, str], bool]) -> None:
        self.best, self.settings, self.still_fails = text, settings, still_fails
        self._verdicts: dict[bytes, bool] = {}

    def run(self) -> None:
        if marker := self.settings.split_input_file:
            chunks = [self.best[span.start : span.stop] for span in split(Source(self.best), marker)]
            self._drop_parts(chunks, marker, "chunks")
        if not self._reduce_ir():
            self._drop_lines()

    def offer(self, text: str, stage: str) -> bool:
        key = hashlib.sha256(to_bytes(text)).digest()
        if key not in self._verdicts:
            self._verdicts[key] = self.still_fails(text, stage)
        if self._verdicts[key]:
            self.best = text
        return self._verdicts[key]

    def _reduce_ir(self) -> bool:
        """Says whether the text can be read, and still fails once it is printed."""
        try:
            (chunk, *others), edition, _ = read_chunks(Source(self.best), self.settings)
        except Exception:  # a crash of the reader may be the very failure
            return False
        with using_edition(edition):
            return not others and any(self._reduce_chunk(chunk, generic) for generic in (False, True))

    def _reduce_chunk(self, chunk: Chunk, generic: bool) -> bool:
        if isinstance(chunk.content, CompileError):
            return False
        shrinker = _Shrinker(self, chunk.content, chunk.printing._replace(generic=generic))
        if not shrinker.adopt(chunk.content, "comments"):
            return False
        shrinker.run()
        return True

    def _drop_lines(self) -> None:
        before = None
        while self.best != before:
            before = self.best
            self._drop_parts(before.split("\n"), "\n", "lines")

    def _drop_parts(self, parts: list[str], separator: str, stage: str) -> None:
        def attempt(batch: slice) -> None:
            if self.offer(separator.join(parts[: batch.start] + parts[batch.stop :]), stage):
                del parts[batch]

        in_halving_batches(parts.__len__, attempt)


class _Shrinker:
    """Edits copies of the IR. The verifier must say of each what it said of the original, which is mostly nothing."""

    def __init__(self, search: Search, root: Op, printing: PrintOptions) -> None:
        self.search, self.root, self.printing = search, root, printing
        self.objection = _objection(root)
        self.size: tuple[int, ...] | None = None

    def run(self) -> None:
        before = None
        while self.root is not before:
            before = self.root
            for stage, strategy in STRATEGIES.items():
                self._follow(strategy, stage)

    def _follow(self, strategy: Strategy, stage: str) -> None:
        def count() -> int:
            try:
                return len(list(strategy(self.root)))
            except Exception:  # the original needn't be valid
                return 0

        def attempt(batch: slice) -> None:
            copy = self.root.clone()
            try:
                for edit in reversed(list(strategy(copy))[batch]):
                    edit()
            except Exception:  # edits guess at how an op is laid out
                return
            self.adopt(copy, stage)

        in_halving_batches(count, attempt)

    def adopt(self, root: Op, stage: str) -> bool:
        ops = root.walk()
        if _has_dangling_uses(ops) or _objection(root) != self.objection:
            return False
        if self.objection and not self.printing.generic:  # the custom form takes valid IR for granted
            return False
        try:
            text = print_op(root, self.printing) + "\n"
        except Exception:  # a crash of the printer may be the very failure
            return False
        size = sum(not op.has(ConstantLike) for op in ops), len(ops), len(text)
        if (self.size and size >= self.size) or not self.search.offer(text, stage):
            return False
        self.root, self.size = root, size
        return True


def _has_dangling_uses(ops: list[Op]) -> bool:
    defined = {value for op in ops for value in op.results}
    defined.update(value for op in ops for region in op.regions for block in region.blocks for value in block.arguments)
    return not all(defined.issuperset(op.operands) for op in ops)


def _objection(root: Op) -> str | None:
    try:
        verify(root)
    except Exception as error:
        return without_places_and_names(error.message if isinstance(error, CompileError) else repr(error))
    return None
