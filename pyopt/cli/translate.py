"""The `pyopt-translate` command."""

import sys
from typing import NoReturn

import click

from pyopt.driver.flags.command import load_option, run_command
from pyopt.support.diagnostics import UsageError


@click.command("pyopt-translate", params=[load_option()], context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", default="-")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here, if all goes well.")
@click.option("--serialize-spirv", "form", flag_value="spirv", help="Write a spirv.module as a SPIR-V binary.")
@click.option("--mlir-to-llvmir", "form", flag_value="llvmir", help="Write the llvm and nvvm dialects as LLVM IR.")
@click.option("--mlir-to-ptx", "form", flag_value="ptx", help="Compile the llvm and nvvm dialects to PTX.")
@click.option(
    "--arch", "architecture", metavar="sm_NN", help="The GPU that the PTX is for.  [default: its target's, or sm_80]"
)
@click.option("--module", metavar="NAME", help="Which one, if the file has several.")
def translate(file: str, output: str, form: str | None, architecture: str | None, module: str | None) -> int:
    """Reads lowered MLIR text from FILE or standard input, and writes it in the form that a driver takes."""
    from pyopt.commands import translate as translating

    if not form:
        raise UsageError("say what to write, such as --serialize-spirv; see --help")
    if architecture and form != "ptx":
        raise UsageError("--arch goes only with --mlir-to-ptx")
    if form == "spirv":
        translating.write_spirv(file, output, module)
    elif form == "llvmir":
        translating.write_llvm_ir(file, output, module)
    else:
        translating.write_ptx(file, output, module, architecture)
    return 0


def main() -> NoReturn:
    sys.exit(run_command(translate))


if __name__ == "__main__":
    main()
