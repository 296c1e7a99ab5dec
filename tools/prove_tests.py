"""Proves the rewrites that lit tests show, and counts the verdicts.

Usage: python tools/prove_tests.py [--at-least PERCENT] [--limit N] [--passes FLAGS] [--tool COMMAND] [FILE...]

Each chunk goes through the passes of each RUN line that `--check-semantics` applies to, and each function that changes
is compared with what it was. Without files, it takes our tests of folds and of scalar and vector lowerings. It fails if
any function is different, or if too few are proved. Chunks that are rejected, as some are meant to be, don't count.
"""

import argparse
import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pyopt.checking import EXACT, QUICK, REORDERED, Verdict, compare_modules
from pyopt.checking.search import Effort
from pyopt.cli.opt import pyopt
from pyopt.driver.chunks import read_chunks
from pyopt.driver.flags.command import REQUESTS
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.output import read_source
from pyopt.driver.settings import Settings
from pyopt.editions import using_edition
from pyopt.ir.operation import Op
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import Observer, PassManager
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import CompileError, reporting_to
from pyopt.support.source import Source
from pyopt.syntax.printing.printer import PrintOptions, print_op

TESTS = Path(__file__).parents[1] / "test"
OUR_TESTS = [
    "dialects/arith/canonicalize*.mlir",
    "dialects/math/canonicalize.mlir",
    "dialects/index/canonicalize.mlir",
    "dialects/affine/canonicalize*.mlir",
    "dialects/vector/canonicalize/*.mlir",
    "passes/arith-expand.mlir",
    "passes/lower-affine.mlir",
    "passes/affine-expand-index-ops.mlir",
    "passes/convert-arith-to-spirv.mlir",
    "passes/convert-math-to-spirv.mlir",
    "passes/convert-vector-to-spirv/*.mlir",
    "passes/convert-vector-reduction-to-spirv-dot-prod.mlir",
    "passes/convert-index-to-llvm.mlir",
    "passes/convert-vector-to-llvm/*.mlir",
    "passes/to-llvm/arith.mlir",
    "passes/to-llvm/math.mlir",
    "passes/to-llvm/control-flow.mlir",
]
SLOW = 1.0  # seconds of CPU time for one chunk


class Reordering(Observer):
    tolerance = EXACT

    def before_pass(self, definition: Pass, op: Op) -> None:
        self.tolerance = REORDERED if definition.reorders else self.tolerance


def commands_in(path: Path) -> list[list[str]]:
    """The flags of each command that runs on the file itself, and is meant to keep its meaning."""
    lines = "\n".join(re.findall(r"RUN:(.*)", path.read_text())).replace("\\\n", "")
    return [
        shlex.split(it) for it in re.findall(r"(?m)^ *pyopt %s([^|>\n]*)", lines) if "check-semantics=off" not in it
    ]


def settings_of(flags: list[str]) -> Settings:
    context = pyopt.make_context("pyopt", list(flags))
    return Settings(
        context.meta[REQUESTS], **{key: it for key, it in context.params.items() if key in Settings._fields}
    )


def transformed_by(tool: str, flags: list[str], root: Op, settings: Settings) -> Op | None:
    text = print_op(root, PrintOptions())
    finished = subprocess.run([tool, *flags], input=text, capture_output=True, text=True, check=False)
    (chunk,), _, _ = read_chunks(Source(finished.stdout, tool), settings._replace(split_input_file=None))
    return None if finished.returncode or isinstance(chunk.content, CompileError) else chunk.content


def verdicts_in(path: Path, flags: list[str], effort: Effort, tool: str | None) -> Iterator[dict[str, Verdict]]:
    """For each chunk that is not rejected."""
    settings = settings_of(flags)
    chunks, edition, _ = read_chunks(read_source(str(path)), settings)
    for original in (chunk.content for chunk in chunks if not isinstance(chunk.content, CompileError)):
        with using_edition(edition), reporting_to(lambda diagnostic: None):
            changed, observer = original.clone(), Reordering()
            try:
                verify(original)
                if tool:
                    changed = transformed_by(tool, flags, original, settings)
                else:
                    PassManager([observer]).run(Pipeline(settings).for_root(changed).items, changed)
            except CompileError:
                continue
            if changed:
                yield compare_modules(original, changed, observer.tolerance, effort, edition)


def count(path: Path, flags: list[str], effort: Effort, tool: str | None) -> Counter[str]:
    """Prints each changed function that is not proved."""
    counts, start = Counter[str](), time.process_time()
    for verdicts in verdicts_in(path, flags, effort, tool):
        for name, verdict in verdicts.items():
            if verdict != Verdict("same"):
                counts[verdict.outcome] += 1
            if verdict.reasons or verdict.unproved:
                print(
                    f"  {path.name}: {name}: {verdict.outcome}",
                    *dict.fromkeys(filter(None, [*verdict.reasons, verdict.unproved])),
                    sep="; ",
                )
        if (seconds := time.process_time() - start) > SLOW:
            print(f"  {path.name}: {seconds:.1f} s for the chunk of {next(iter(verdicts), 'no function')}")
        start = time.process_time()
    return counts


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {outcome}" for outcome, number in counts.most_common()) or "nothing changes"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--at-least", type=float, default=0, help="the share that must be proved, in percent")
    parser.add_argument("--limit", type=int, default=5, help="as --prove-limit")
    parser.add_argument("--passes", help="flags to use in place of the RUN lines")
    parser.add_argument("--tool", help="another mlir-opt, whose rewrites are checked in place of pyopt's")
    options = parser.parse_args()
    effort, total = QUICK._replace(proof_limit=options.limit), Counter[str]()
    for path in options.files or [path for pattern in OUR_TESTS for path in sorted(TESTS.glob(pattern))]:
        commands = [shlex.split(options.passes)] if options.passes else commands_in(path)
        counts = sum((count(path, flags, effort, options.tool) for flags in commands), Counter[str]())
        print(f"{path.parent.name}/{path.name}: {summary(counts)}", flush=True)
        total += counts
    share = 100 * total["proved"] / max(total.total(), 1)
    print(f"{summary(total)}: {share:.1f}% of {total.total()} changed functions are proved")
    return int(total["different"] > 0 or share < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
