"""The `pyopt` command: flags in, exit status out."""

from collections.abc import Callable
from typing import Any

import click

from pyopt import __version__
from pyopt.driver.flags.command import REQUESTS, LlvmCommand, Switch, write_passes
from pyopt.driver.session import Session
from pyopt.driver.settings import IMPLIED, Settings
from pyopt.editions import NAMED_EDITIONS
from pyopt.ir.plugins import load_installed
from pyopt.ir.registry import dialect_names


def switch(name: str, help: str, **options: Any) -> Callable[[Any], Any]:
    implied = IMPLIED.get(name.removeprefix("--").replace("-", "_"), "true")
    return click.option(name, cls=Switch, help=help, implied=implied, **options)


@click.command(
    "pyopt", cls=LlvmCommand, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.argument("file", default="-")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here, if all goes well.")
@click.option("-p", "--pass-pipeline", metavar="TEXT", help="Run passes nested as in builtin.module(func.func(cse)).")
@click.option(
    "--edition", type=click.Choice(list(NAMED_EDITIONS)), help="Print as this MLIR release, not as the input."
)
@switch("--emit-bytecode", "Write MLIR's binary format in place of text.")
@click.option("--emit-bytecode-version", type=click.IntRange(0, 6), metavar="N", help="Write this version of it.")
@switch("--allow-unregistered-dialect", "Let other dialects pass through in generic form.")
@switch("--no-implicit-module", "Don't wrap the input in a module.")
@switch("--split-input-file", "Process each part between markers alone.", metavar="MARKER")
@click.option("--output-split-marker", metavar="TEXT", default="// -----", help="The line between the parts' outputs.")
@switch(
    "--verify-diagnostics",
    "Match diagnostics against expected-error comments.",
    type=click.Choice(["all", "only-expected"]),
    metavar="only-expected",
)
@switch("--verify-each", "Verify only after the last pass.", default=True)
@switch("--verify-roundtrip", "Check that the input, printed, reads back the same.")
@switch(
    "--check-semantics",
    "Run each function before and after each pass, and compare.",
    type=click.Choice(["warn", "strict", "quick", "off"]),
    metavar="strict|quick|off",
)
@click.option("--equivalent-to", metavar="FILE", help="Compare what the functions of two files compute.")
@click.option("--tolerance", type=click.FloatRange(0), default=0.0, help="For the floats of --equivalent-to.")
@switch("--prove", "With either of the two checks, prove with an SMT solver what they only sample.")
@click.option(
    "--prove-limit",
    type=click.IntRange(1, 4000),
    default=Settings().prove_limit,
    metavar="N",
    help="Give the solver N million steps for a function.",
)
@switch("--explain", "Say why a conversion leaves an op as it is.")
@switch("--keep-names", "Keep the input's names of values and blocks, and its comments before ops.")
@switch("--print-ir-diff", "Show what each pass changed.")
@switch("--trace-rewrites", "Show each pattern and fold that is tried.", metavar="PATTERN|OP,...")
@click.option("--report", metavar="FILE", help="Write a web page that steps through the passes.")
@switch("--dump-pass-pipeline", "Print the pipeline with all options to standard error.")
@switch("--iree-codegen-spirv-experimental-linalg-on-tensors", "Set the pass option linalg-on-tensors.")
@switch("--mlir-disable-threading", "Use one process.")
@switch("--mlir-print-op-generic", "Print the generic form.")
@switch("--mlir-print-debuginfo", "Print locations.")
@switch("--mlir-print-local-scope", "Print no aliases.")
@click.option(
    "--mlir-elide-elementsattrs-if-larger", type=click.IntRange(0), metavar="N", help="Leave out larger constants."
)
@click.option(
    "--mlir-print-elementsattrs-with-hex-if-larger",
    type=click.IntRange(-1),
    metavar="N",
    help="Print larger constants in hexadecimal, or none with -1.",
)
@switch("--mlir-print-skip-regions", "Print {...} in place of each region.")
@switch("--mlir-print-unique-ssa-ids", "Give no number to two values.")
@switch("--mlir-use-nameloc-as-prefix", 'Call a value %x if it has the location loc("x").')
@switch("--mlir-print-op-on-diagnostic", "Don't show the op that an error is about.", default=True)
@click.option("--mlir-print-ir-before", metavar="PASS", multiple=True, help="Dump the IR before this pass.")
@click.option("--mlir-print-ir-after", metavar="PASS", multiple=True, help="Dump the IR after this pass.")
@switch("--mlir-print-ir-before-all", "Dump the IR before each pass.")
@switch("--mlir-print-ir-after-all", "Dump the IR after each pass.")
@switch("--mlir-print-ir-after-change", "Skip the dumps after passes that changed nothing.")
@switch("--mlir-print-ir-after-failure", "Dump the IR only after a pass that fails.")
@switch("--mlir-print-ir-module-scope", "Dump the whole module, not just the pass's op.")
@click.option("--mlir-print-ir-tree-dir", metavar="DIR", help="Write the dumps to numbered files.")
@click.option("--mlir-pass-pipeline-crash-reproducer", metavar="FILE", help="If a pass fails, write a reproducer here.")
@switch("--run-reproducer", "Run the pipeline that the input holds.")
@switch("--mlir-timing", "Report the time of each phase and pass.")
@switch("--mlir-pass-statistics", "Report how many ops each pass added and removed.")
@switch("--show-dialects", "List the dialects and exit.")
@switch("--list-passes", "List the passes and exit.")
@click.version_option(__version__, prog_name="pyopt", message="%(prog)s %(version)s")
@click.pass_context
def pyopt(
    context: click.Context,
    /,
    file: str,
    output: str,
    pass_pipeline: str | None,
    show_dialects: bool,
    list_passes: bool,
    equivalent_to: str | None,
    tolerance: float,
    **options: Any,
) -> int:
    """Reads MLIR text or bytecode from FILE or standard input, runs the passes in order, and prints the result.

    Options take one dash or two. A pass's options follow an equals sign: --canonicalize='top-down=false'.
    """
    if show_dialects:
        load_installed()
        click.echo(f"Available Dialects: {','.join(dialect_names())}")
    elif list_passes:
        formatter = context.make_formatter()
        write_passes(formatter)
        click.echo(formatter.getvalue(), nl=False)
    elif equivalent_to is not None:
        from pyopt.driver.checking import compare_files

        return not compare_files(file, equivalent_to, output, Settings(context.meta[REQUESTS], **options), tolerance)
    elif not Session(Settings(context.meta[REQUESTS], **options)).run(file, output):
        return 1
    return 0
