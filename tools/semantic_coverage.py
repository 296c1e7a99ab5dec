"""Counts the functions that the semantics check really runs, in folders of lit tests.

Usage: python tools/semantic_coverage.py FOLDER...

Each chunk goes through the passes of its file's first RUN line, and is compared with what it was.
"""

import re
import shlex
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pyopt.cli.opt import pyopt
from pyopt.driver.chunks import read_chunks
from pyopt.driver.command import REQUESTS
from pyopt.driver.output import read_source
from pyopt.driver.pipeline import Pipeline
from pyopt.driver.settings import Settings
from pyopt.editions import using_edition
from pyopt.interpreter.comparison import Verdict, compare_modules
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import CompileError, UsageError


def settings_of(path: Path) -> Settings:
    commands = "\n".join(re.findall(r"RUN:(.*)", path.read_text())).replace("\\\n", "")
    context = pyopt.make_context("pyopt", shlex.split(re.split(r"[|\n]", commands)[0])[1:])
    return Settings(
        context.meta[REQUESTS], **{key: it for key, it in context.params.items() if key in Settings._fields}
    )


def verdicts_in(path: Path) -> Iterator[tuple[str, Verdict]]:
    """Leaves out the chunks that are meant to fail."""
    settings = settings_of(path)
    pipeline = Pipeline(settings)
    chunks, edition, _ = read_chunks(read_source(str(path)), settings)
    with using_edition(edition):
        for root in [chunk.content for chunk in chunks if not isinstance(chunk.content, CompileError)]:
            try:
                verify(root)
                original = root.clone()
                PassManager().run(pipeline.for_root(root).items, root)
            except CompileError:
                continue
            yield from compare_modules(original, root).items()


def main(folders: list[str]) -> None:
    warnings.simplefilter("ignore")
    for folder in folders:
        counts: Counter[str] = Counter()
        for path in sorted(Path(folder).rglob("*.mlir")):
            try:
                for name, verdict in verdicts_in(path):
                    counts["unchanged" if verdict == Verdict("same") else verdict.outcome] += 1
                    if verdict.reasons:
                        print(f"  {path.name}: {name}: {verdict.outcome}: {'; '.join(verdict.reasons)}")
            except UsageError as error:
                print(f"  {path.name}: left out: {error}")
        print(f"{folder}: {', '.join(f'{count} {outcome}' for outcome, count in counts.most_common())}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
