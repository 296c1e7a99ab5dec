"""The `pyopt-run` command."""

import sys
from typing import NoReturn

import click

from pyopt.driver.flags.command import load_option, run_command
from pyopt.driver.output import say_diagnostic
from pyopt.support.diagnostics import reporting_to


@click.command("pyopt-run", params=[load_option()], context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file")
@click.option("--function", metavar="NAME", help="Which one, if the file has several.")
@click.option(
    "--device",
    metavar="NAME",
    default="interpreter",
    show_default=True,
    help="Where to run it: also cpu, vulkan or cuda.",
)
@click.option("--input", "inputs", metavar="X", multiple=True, help="A number or a .npy file, once per argument.")
@click.option("--save", metavar="DIR", help="Write resultN.npy, and argN.npy for each memref argument.")
@click.option("--pipeline-options", metavar="TEXT", default="", help="For the pipeline that compiles for the device.")
@click.option("--benchmark", is_flag=True, help="Run it repeatedly, and print the time that it or its kernels take.")
@click.option("--per-kernel", is_flag=True, help="With --benchmark, also list each launch's time and source line.")
def run(
    file: str,
    function: str | None,
    device: str,
    inputs: tuple[str, ...],
    save: str | None,
    pipeline_options: str,
    benchmark: bool,
    per_kernel: bool,
) -> int:
    """Runs a function of FILE, and prints its results and its memref arguments."""
    from pyopt.commands.run.session import run_file

    with reporting_to(lambda diagnostic: say_diagnostic(diagnostic.render())):
        run_file(file, function, device, inputs, save, pipeline_options, benchmark, per_kernel)
    return 0


def main() -> NoReturn:
    sys.exit(run_command(run))


if __name__ == "__main__":
    main()
