"""Times `pyopt-run` on a large and a small `linalg.matmul`, as whole processes and in turns.

    python benchmarks/interpreter_matmul.py [--size 256] [--rounds 7]

The exit status is 1 if the large one's least time is over twice the small one's, or if a product is wrong.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np

SMALL = 4
MOST_RATIO = 2
MATMUL = """
func.func @matmul(%a: {0}, %b: {0}, %c: {0}) -> {0} {{
  %sum = linalg.matmul ins(%a, %b : {0}, {0}) outs(%c : {0}) -> {0}
  return %sum : {0}
}}"""


def time_once(size: int, folder: Path) -> float:
    """The inputs are small whole numbers, so that the product is exact in any order."""
    lhs, rhs, acc = operands = np.random.default_rng(0).integers(-8, 8, (3, size, size)).astype(np.float32)
    (folder / "matmul.mlir").write_text(MATMUL.format(f"tensor<{size}x{size}xf32>"))
    command = [sys.executable, "-m", "pyopt.cli.run", str(folder / "matmul.mlir"), f"--save={folder}"]
    for position, operand in enumerate(operands):
        np.save(folder / f"{position}.npy", operand)
        command.append(f"--input={folder}/{position}.npy")
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    if not np.array_equal(np.load(folder / "result0.npy"), lhs @ rhs + acc):
        sys.exit(f"the product of size {size} is wrong")
    return seconds


@click.command(help=__doc__)
@click.option("--size", type=click.IntRange(1), default=256)
@click.option("--rounds", type=click.IntRange(1), default=7)
def main(size: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        times = [[time_once(extent, Path(folder)) for extent in (SMALL, size)] for _ in range(rounds)]
    small, large = np.min(times, axis=0)
    print(f"{SMALL} cubed: {small:.3f} s; {size} cubed: {large:.3f} s; ratio {large / small:.2f}")
    sys.exit(int(large > MOST_RATIO * small))


if __name__ == "__main__":
    main()
