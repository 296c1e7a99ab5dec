"""Counts the functions that the semantics check really runs, in lit tests.

Usage: python tools/semantic_coverage.py FILE_OR_FOLDER...

Each chunk goes through the passes of its file's first RUN line, and is compared with what it was. A function that
they leave unchanged is run too. Chunks that are rejected, as some are meant to be, are counted apart.
"""

import re
import shlex
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pyopt.checking import EXACT, REORDERED, THOROUGH, Tolerance, Verdict, compare_functions, functions_by_name
from pyopt.cli.opt import pyopt
from pyopt.driver.chunks import read_chunks
from pyopt.driver.flags.command import REQUESTS
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.output import read_source
from pyopt.driver.settings import Settings
from pyopt.editions import current_edition, using_edition
from pyopt.ir.operation import Op
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import Observer, PassManager
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import CompileError, UsageError

EFFORT = THOROUGH._replace(always_runs=True)
SLOW = 1.0  # seconds of CPU time for one function


class ToleranceFinder(Observer):
    """Notes whether any pass may reorder arithmetic."""

    tolerance: Tolerance = EXACT

    def before_pass(self, definition: Pass, op: Op) -> None:
        if definition.reorders:
            self.tolerance = REORDERED


def settings_of(path: Path) -> Settings:
    """The flags of the first command in the file's RUN lines."""
    commands = "\n".join(re.findall(r"RUN:(.*)", path.read_text())).replace("\\\n", "")
    context = pyopt.make_context("pyopt", shlex.split(re.split(r"[|\n]", commands)[0])[1:])
    flags = {key: value for key, value in context.params.items() if key in Settings._fields}
    return Settings(context.meta[REQUESTS], **flags)


def verdicts_in(root: Op, pipeline: Pipeline) -> Iterator[tuple[str, Verdict]]:
    verify(root)
    edition = current_edition()
    before, finder = functions_by_name(root.clone()), ToleranceFinder()
    PassManager([finder]).run(pipeline.for_root(root).items, root)
    after = functions_by_name(root)
    for name, function in before.items():
        if name in after:
            yield name, compare_functions(function, after[name], finder.tolerance, EFFORT, edition)
        else:
            yield name, Verdict("not checked", ["only the original defines it"])


def count_outcomes(path: Path) -> Counter[str]:
    """Prints each function that is not the same, or that takes long."""
    settings, counts = settings_of(path), Counter[str]()
    pipeline = Pipeline(settings)
    chunks, edition, _ = read_chunks(read_source(str(path)), settings)
    for chunk in chunks:
        try:
            if isinstance(chunk.content, CompileError):
                raise chunk.content
            with using_edition(edition):
                start = time.process_time()
                for name, verdict in verdicts_in(chunk.content, pipeline):
                    counts[verdict.outcome] += 1
                    seconds, start = time.process_time() - start, time.process_time()
                    if verdict.reasons or seconds > SLOW:
                        print(f"  {path.name}: {name}: {verdict.outcome} ({seconds:.1f} s)", *verdict.reasons, sep="; ")
        except CompileError:
            counts["chunks rejected"] += 1
    return counts


def main(places: list[Path]) -> None:
    warnings.simplefilter("ignore")
    for place in places:
        counts = Counter[str]()
        for path in sorted(place.rglob("*.mlir")) if place.is_dir() else [place]:
            try:
                counts += count_outcomes(path)
            except UsageError as error:
                print(f"  {path.name}: left out: {error}")
        print(f"{place}: {', '.join(f'{count} {outcome}' for outcome, count in counts.most_common())}", flush=True)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
