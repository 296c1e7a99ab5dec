"""Compiles and runs exported models on the Vulkan device, with pyopt and with IREE, and checks both against PyTorch.

    pip install iree-base-compiler iree-base-runtime
    python benchmarks/vulkan_models.py FOLDER... [--rounds 10]

Each folder is one that examples/from_pytorch.py wrote. A compilation is timed as a whole command. A run of pyopt's is a
call from Python on NumPy arrays, and one of IREE's is a call in iree-benchmark-module. Both have loaded the weights.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

import pyopt

IREE_COMPILE = ("iree-compile", "--iree-hal-target-device=vulkan")
PYOPT = (sys.executable, "-m", "pyopt", "--linalg-to-spirv-pipeline")


def seconds_for(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def compile_with(command: Sequence[str], model: Path, output: Path) -> None:
    subprocess.run([*command, model, "-o", output], check=True)


def count_in(path: Path, words: bytes) -> int:
    with path.open("rb") as file:
        return sum(words in line for line in file)


def run_in_pyopt(model: Path, inputs: Sequence[Path], rounds: int) -> tuple[Sequence[np.ndarray], float]:
    """The results, and the median milliseconds."""
    arrays = list(map(np.load, inputs))
    with pyopt.parse_file(model).compile(device="vulkan") as compiled:
        print(f"{model.parent.name} on {compiled.device_name}")
        results, times = compiled(*arrays), [1000 * seconds_for(compiled, *arrays) for _ in range(rounds)]
    return results if isinstance(results, tuple) else [results], statistics.median(times)


def run_in_iree(binary: Path, inputs: Sequence[Path], count: int, rounds: int) -> tuple[Sequence[np.ndarray], float]:
    flags = ["--device=vulkan", f"--module={binary}", "--function=main", *[f"--input=@{path}" for path in inputs]]
    saved = [binary.with_name(f"result{position}.npy") for position in range(count)]
    subprocess.run(
        ["iree-run-module", *flags, *[f"--output=@{path}" for path in saved]], check=True, capture_output=True
    )
    flags += [
        "--benchmark_min_time=1x",
        f"--benchmark_repetitions={rounds}",
        "--benchmark_format=json",
        "--time_unit=ms",
    ]
    report = json.loads(subprocess.run(["iree-benchmark-module", *flags], check=True, capture_output=True).stdout)
    times = [run["real_time"] for run in report["benchmarks"] if run["run_type"] == "iteration"]
    return list(map(np.load, saved)), statistics.median(times)


def measure(folder: Path, scratch: Path, rounds: int) -> dict[str, list[float]]:
    """For each figure, pyopt's and IREE's."""
    model, lowered, binary, flow = folder / "model.mlir", scratch / "a.mlir", scratch / "a.vmfb", scratch / "flow.mlir"
    inputs, expected = sorted(folder.glob("input*.npy")), list(map(np.load, sorted(folder.glob("expected*.npy"))))
    compiling = [
        seconds_for(compile_with, PYOPT, model, lowered),
        seconds_for(compile_with, IREE_COMPILE, model, binary),
    ]
    compile_with([*IREE_COMPILE, "--compile-to=flow"], model, flow)
    runs = run_in_pyopt(model, inputs, rounds), run_in_iree(binary, inputs, len(expected), rounds)
    return {
        "launches": [count_in(lowered, b"gpu.launch_func"), count_in(flow, b"flow.dispatch @")],
        "compilation, s": compiling,
        "median run, ms": [milliseconds for _, milliseconds in runs],
        "greatest error": [
            max(np.abs(got - want).max() for got, want in zip(results, expected, strict=True)) for results, _ in runs
        ],
    }


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=10, type=click.IntRange(1), help="How often each model runs.")
def main(folders: Sequence[Path], rounds: int) -> None:
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            for figure, (ours, theirs) in measure(folder, Path(scratch), rounds).items():
                print(f"  {figure:16} pyopt {ours:<9.4g} IREE {theirs:<9.4g} ratio {ours / (theirs or np.nan):.2f}")


if __name__ == "__main__":
    main()
