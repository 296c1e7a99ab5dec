"""Times an f16 matmul on an NVIDIA GPU: pyopt's kernel beside cuBLAS, in turns, and checks both results.

    pip install nvidia-cublas
    python benchmarks/cuda_matmul.py [--size 4096] [--accumulator f16] [--options 'PIPELINE OPTIONS']...

Each side computes `c += a @ b` on the same buffers, which hold normally distributed numbers, and adds in the type
of `c`. A round is ten products in a row, timed by the GPU's clock. The figure is the median over the rounds.
"""

import ctypes
import ctypes.util
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np

from pyopt.dialects import gpu
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.settings import Request, Settings
from pyopt.ir.effects import integer_of
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.manager import PassManager
from pyopt.support.source import Source
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader
from pyopt.targets.cuda import CudaDevice
from pyopt.targets.devices import Launch

Start = Callable[[], None]  # gives the GPU one product to compute

MATMUL = """
func.func @matmul(%a: {0}, %b: {0}, %c: {1}) {{
  linalg.matmul ins(%a, %b : {0}, {0}) outs(%c : {1})
  return
}}"""
PRODUCTS_IN_ROUND = 10
DTYPES = {"f16": np.float16, "f32": np.float32}
TOLERANCES = {"f16": 2e-2, "f32": 1e-4}  # of the largest result
CUBLAS_DATA_TYPES, CUBLAS_COMPUTE_TYPES = {"f16": 2, "f32": 0}, {"f16": 64, "f32": 68}


def with_pyopt(device: CudaDevice, buffers: list[ctypes.c_uint64], size: int, accumulator: str, options: str) -> Start:
    text = MATMUL.format(*[f"memref<{size}x{size}x{element}>" for element in ("f16", accumulator)])
    module = read_file(Reader(Source(text, "matmul.mlir")))
    PassManager().run(Pipeline(Settings([Request("linalg-to-nvvm-pipeline", options)])).items, module)
    (op,) = module.walk(gpu.LaunchFunc)
    grid, block = (tuple(map(integer_of, sizes)) for sizes in (op.grid_size, op.block_size))
    arguments = [buffers[argument.index] for argument in op.arguments]
    return device.prepare(Launch(op, Symbols().lookup(op, op.kernel), grid, block, arguments))


def with_cublas(buffers: list[ctypes.c_uint64], size: int, accumulator: str) -> Start:
    """cuBLAS takes matrices by columns, so it gets the factors in the other order."""
    in_wheels = [str(path) for folder in sys.path for path in Path(folder).glob("nvidia/*/lib/libcublas.so*")]
    path = next(iter(in_wheels), None) or ctypes.util.find_library("cublas")
    if not path:
        raise click.ClickException("cuBLAS was not found; install it with `pip install nvidia-cublas`")
    cublas, handle = ctypes.CDLL(path), ctypes.c_void_p()
    (lhs, rhs, out), half = buffers, CUBLAS_DATA_TYPES["f16"]
    one = np.ones(1, DTYPES[accumulator]).tobytes()
    factors = (rhs, half, size, lhs, half, size)
    output = (out, CUBLAS_DATA_TYPES[accumulator], size, CUBLAS_COMPUTE_TYPES[accumulator])
    untransposed, any_algorithm = (0, 0), -1

    def check(status: int) -> None:
        if status:
            raise click.ClickException(f"cuBLAS failed with status {status}")

    check(cublas.cublasCreate_v2(ctypes.byref(handle)))
    arguments = (handle, *untransposed, size, size, size, one, *factors, one, *output, any_algorithm)
    return lambda: check(cublas.cublasGemmEx(*arguments))


def time_round(device: CudaDevice, start: Start) -> float:
    """The seconds for one product."""
    start()  # keeps the GPU busy while the timed ones are submitted
    return device.time(lambda: [start() for _ in range(PRODUCTS_IN_ROUND)]) / PRODUCTS_IN_ROUND


@click.command(help=__doc__)
@click.option("--size", default=4096, type=click.IntRange(1))
@click.option("--accumulator", default="f32", type=click.Choice(list(DTYPES)))
@click.option("--rounds", default=20, type=click.IntRange(1))
@click.option("--options", "variants", multiple=True, default=[""], help="Give it several times to compare.")
def main(size: int, accumulator: str, rounds: int, variants: tuple[str, ...]) -> None:
    device, generator = CudaDevice(), np.random.default_rng(0)
    lhs, rhs, out = (generator.normal(size=(size, size)).astype(DTYPES[it]) for it in ("f16", "f16", accumulator))
    expected = lhs.astype(np.float32) @ rhs.astype(np.float32) + out
    buffers = [device.allocate(array.nbytes) for array in (lhs, rhs, out)]
    device.upload(buffers[0], lhs)
    device.upload(buffers[1], rhs)
    sides = {"cuBLAS": with_cublas(buffers, size, accumulator)}
    sides |= {f"pyopt {options}": with_pyopt(device, buffers, size, accumulator, options) for options in variants}

    for name, start in sides.items():
        device.upload(buffers[2], out)
        device.time(start)
        device.download(buffers[2], found := np.empty_like(out))
        if not np.abs(found - expected).max() <= TOLERANCES[accumulator] * np.abs(expected).max():
            raise click.ClickException(f"the result of {name.strip()} differs from NumPy's")

    times = [[time_round(device, start) for start in sides.values()] for _ in range(rounds)]
    medians = [statistics.median(column) for column in zip(*times, strict=True)]
    click.echo(f"{size} x {size} x {size}, f16 into {accumulator}, on the {device.name}")
    for name, seconds in zip(sides, medians, strict=True):
        speed = f"{2 * size**3 / seconds / 1e12:5.0f} TFLOP/s {medians[0] / seconds:5.0%}"
        click.echo(f"{seconds * 1e3:8.3f} ms {speed}  {name.strip()}")


if __name__ == "__main__":
    main()
