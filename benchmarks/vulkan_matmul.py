"""Times an f32 matmul on the Vulkan device: pyopt's kernel beside IREE's, in turns, and checks both results.

    pip install iree-base-compiler iree-base-runtime
    python benchmarks/vulkan_matmul.py [--size 512] [--rounds 20] [--options 'PIPELINE OPTIONS']

Each side computes `c += a @ b` on buffers that are already on the device, and is timed from submitting the work
until it is done. The exit status is 1 if pyopt's least time is above IREE's.
"""

import sys
import time
from collections.abc import Callable

import click
import iree.compiler
import iree.runtime
import numpy as np

import pyopt
from pyopt.dialects import func
from pyopt.driver.devices import compile_for
from pyopt.targets.host import run_host
from pyopt.targets.vulkan import VulkanDevice

Timed = Callable[[], tuple[np.ndarray, float]]  # gives the product, and the seconds that it took

ON_BUFFERS = """
func.func @matmul(%a: {0}, %b: {0}, %c: {0}) {{
  linalg.matmul ins(%a, %b : {0}, {0}) outs(%c : {0})
  return
}}"""
ON_TENSORS = """
func.func @matmul(%a: {0}, %b: {0}, %c: {0} {{iree.abi.output = 0 : index}}) -> {0} {{
  %sum = linalg.matmul ins(%a, %b : {0}, {0}) outs(%c : {0}) -> {0}
  return %sum : {0}
}}"""

# The same kind of memory as pyopt's buffers have.
MAPPABLE = {
    "memory_type": iree.runtime.MemoryType.DEVICE_LOCAL | iree.runtime.MemoryType.HOST_VISIBLE,
    "allowed_usage": iree.runtime.BufferUsage.DEFAULT | iree.runtime.BufferUsage.MAPPING,
}


def with_pyopt(device: VulkanDevice, operands: np.ndarray, options: str) -> Timed:
    size = len(operands[0])
    module = pyopt.parse(ON_BUFFERS.format(f"memref<{size}x{size}xf32>"))
    (function,) = module.walk(func.Func)
    compile_for(function, "vulkan", device, options)

    def timed() -> tuple[np.ndarray, float]:
        run = run_host(function, list(operands), device)
        return np.asarray(run.arguments[2]), run.seconds

    return timed


def with_iree(operands: np.ndarray) -> Timed:
    size, config = len(operands[0]), iree.runtime.Config("vulkan")
    binary = iree.compiler.compile_str(
        ON_TENSORS.format(f"tensor<{size}x{size}xf32>"), target_backends=["vulkan-spirv"]
    )
    module = iree.runtime.load_vm_module(iree.runtime.VmModule.copy_buffer(config.vm_instance, binary), config)

    def timed() -> tuple[np.ndarray, float]:
        buffers = [iree.runtime.asdevicearray(config.device, operand, **MAPPABLE) for operand in operands]
        start = time.perf_counter()
        module.matmul(*buffers)
        seconds = time.perf_counter() - start
        return buffers[2].to_host().copy(), seconds

    return timed


@click.command(help=__doc__)
@click.option("--size", default=512, help="Rows and columns of each matrix.")
@click.option("--rounds", default=20, help="How often each kernel runs.")
@click.option("--options", default="", help="Options of --linalg-to-spirv-pipeline.")
def main(size: int, rounds: int, options: str) -> None:
    a, b, c = operands = np.random.default_rng(0).random((3, size, size), np.float32)
    expected, device = a.astype(np.float64) @ b + c, VulkanDevice()
    contenders = {"pyopt": with_pyopt(device, operands, options), "IREE": with_iree(operands)}
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, timed in contenders.items():
            product, seconds = timed()
            np.testing.assert_allclose(product, expected, rtol=1e-4, err_msg=f"{name} is wrong")
            times[name].append(seconds * 1000)
    print(f"{size} x {size} x {size} on {device.name}, {rounds} rounds")
    for name, measured in times.items():
        print(f"{name:6} least {min(measured):7.1f} ms   median {np.median(measured):7.1f} ms")
    print(f"ratio  {(ratio := min(times['pyopt']) / min(times['IREE'])):.2f}")
    device.close()
    sys.exit(ratio > 1)


if __name__ == "__main__":
    main()
