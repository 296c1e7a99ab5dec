#!/usr/bin/env python3
"""Times pyopt beside other opt tools on the same files, as whole processes and in turn, and prints ratios.

    benchmarks/speed.py big.mlir --peer mlir-opt-22 --peer xdsl-opt
    benchmarks/speed.py tests/*.mlir --flags=--split-input-file

Each tool's time is the sum over the files of its fastest run. The first peer is the unit.
"""

import os
import shlex
import subprocess
import time

import click


def measure(command: list[str]) -> tuple[float, float]:
    """Wall seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise click.ClickException(f"{shlex.join(command)} crashed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--peer", "peers", multiple=True, default=["mlir-opt-22"], help="A tool to compare with.")
@click.option("--flags", default="", help="Flags for every tool.")
@click.option("--runs", default=5, help="Runs of each tool on each file.")
def main(files: tuple[str, ...], peers: tuple[str, ...], flags: str, runs: int) -> None:
    tools = [*peers, "pyopt", "pyopt --mlir-disable-threading"]
    seconds, megabytes = dict.fromkeys(tools, 0.0), dict.fromkeys(tools, 0.0)
    for file in files:
        rounds = [[measure([*shlex.split(tool), file, *shlex.split(flags)]) for tool in tools] for _ in range(runs)]
        for tool, results in zip(tools, zip(*rounds, strict=True), strict=True):
            seconds[tool] += min(results)[0]
            megabytes[tool] = max(megabytes[tool], min(results)[1])
    for tool in tools:
        ratio = seconds[tool] / seconds[peers[0]]
        click.echo(f"{tool:32} {ratio:6.2f}x {seconds[tool]:8.3f} s {megabytes[tool]:6.0f} MB")


if __name__ == "__main__":
    main()
