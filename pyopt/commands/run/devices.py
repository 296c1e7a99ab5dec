"""Compiles a function for a real device and runs it there, for `pyopt-run`."""

import importlib
import statistics
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from pyopt.dialects import func, gpu
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.settings import Request, Settings
from pyopt.interpreter.memory.buffers import contents
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import Diagnostic, UsageError, reporting_to
from pyopt.targets.host import Argument, Device, run_host

BENCHMARK_RUNS = 10


class Target(NamedTuple):
    """`device` is a class, as `module:name`. `dialect` is that of the kernels once `pipeline` has lowered them."""

    device: str
    pipeline: str
    dialect: str


TARGETS = {
    "vulkan": Target("pyopt.targets.vulkan:VulkanDevice", "linalg-to-spirv-pipeline", "spirv"),
    "cuda": Target("pyopt.targets.cuda:CudaDevice", "linalg-to-nvvm-pipeline", "llvm"),
}


def run_on_target(
    target: Target, function: FunctionLike, inputs: Sequence[Datum], options: str, benchmark: bool
) -> tuple[Sequence[Datum], Sequence[Datum], str]:
    """Gives the results, each input as it is afterwards, and with `benchmark` a line about the time."""
    if not isinstance(function, func.Func) or len(inputs) != len(function.signature.inputs):
        raise UsageError(f"@{function.sym_name} is a kernel; a device needs a func.func of linalg ops or of launches")
    module, _, name = target.device.partition(":")
    with closing(getattr(importlib.import_module(module), name)()) as device:
        _compile(function, target, options)
        arguments = [contents(function, input) for input in inputs]
        run = run_host(function, arguments, device)
        return run.results, run.arguments, _timing(function, arguments, device) if benchmark else ""


def _compile(function: func.Func, target: Target, options: str) -> None:
    """Functions that this one doesn't call are dropped first: they would cost time, and might not compile."""
    root = list(function.ancestors())[-1]
    if any(op.dialect == target.dialect for op in root.walk()) and root.walk(gpu.LaunchFunc):
        return
    function.set_attribute("sym_visibility", None)
    reached, symbols = [function], Symbols()
    for caller in reached:
        callees = [symbols.lookup(call, call.callee) for call in caller.walk(func.Call)]
        reached += [it for it in callees if isinstance(it, func.Func) and it not in reached]
    for other in root.walk(func.Func):
        if other not in reached and not other.enclosing(gpu.Module):
            other.erase()
    run_pipeline(root, target.pipeline, options)


def run_pipeline(root: Op, name: str, options: str) -> None:
    PassManager().run(Pipeline(Settings([Request(name, options)])).for_root(root).items, root)


def _timing(function: func.Func, arguments: Sequence[Argument], device: Device) -> str:
    """The first run has loaded the kernels, and given any warnings."""
    repeated: list[Diagnostic] = []
    with reporting_to(repeated.append):
        times = [run_host(function, arguments, device).seconds * 1000 for _ in range(BENCHMARK_RUNS)]
    spread = f"the least of {len(times)} runs; the median is {statistics.median(times):.3f} ms"
    return f"kernel time: {min(times):.3f} ms on {device.name} ({spread})\n"
