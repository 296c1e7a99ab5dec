"""Compiles a hand-written kernel when it is launched, for a device that needs to know the launch."""

from collections.abc import Callable, Hashable

from pyopt.conversions.spirv.abi import lowered_kernel
from pyopt.dialects import gpu
from pyopt.ir.operation import Op
from pyopt.targets.devices import Launch, Specialized
from pyopt.transforms.launches.print_log import log_prints
from pyopt.transforms.launches.specialization import specialize


class KernelCompiler:
    """Keeps a version of each kernel for each size of block, and each layout of its buffers."""

    def __init__(self, run_pipeline: Callable[[Op, str], None], pipeline: str) -> None:
        self._run_pipeline, self._pipeline = run_pipeline, pipeline
        self._versions: dict[Hashable, Specialized] = {}

    def __call__(self, launch: Launch) -> Specialized:
        key = launch.kernel, launch.block, *map(tuple, launch.layouts.values())
        if key not in self._versions:
            self._versions[key] = self._compile(launch)
        return self._versions[key]

    def _compile(self, launch: Launch) -> Specialized:
        if not isinstance(launch.kernel, gpu.Func) or lowered_kernel(launch.kernel):
            return Specialized(launch.kernel)
        if min(launch.block) < 1 or max(launch.block) >= 1 << 31:
            raise launch.op.error(f"can't launch blocks of {list(launch.block)} threads")
        root = specialize(launch.kernel, launch.block, launch.layouts)
        self._run_pipeline(root, "inline")
        (kernel,) = [function for function in root.walk(gpu.Func) if function.is_kernel]
        messages = log_prints(kernel)
        self._run_pipeline(root, self._pipeline)
        return Specialized(kernel, messages)
