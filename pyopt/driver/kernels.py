"""Compiles a kernel when it is launched, for a device that needs to know the launch."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from pyopt.conversions.spirv.abi import lowered_kernel
from pyopt.dialects import gpu
from pyopt.ir.operation import Op
from pyopt.targets.devices import Launch, Specialized
from pyopt.transforms.launches.print_log import log_prints
from pyopt.transforms.launches.specialization import fix_launch, specialize
from pyopt.transforms.mapping.loop_budget import LAVAPIPE_BUDGET, IterationCounter

_REMEMBERED_LAUNCHES = 4096


class KernelCompiler:
    """Keeps a version of each hand-written kernel for each size of block, and each layout of its buffers."""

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


class LongLoopCompiler:
    """Compiles a kernel again for sizes at which its loops are too long for lavapipe, so that these get unrolled."""

    def __init__(self, lower: Callable[[Op], None]) -> None:
        self._lower, self._version = lower, lru_cache(_REMEMBERED_LAUNCHES)(self._compile)

    def __call__(self, launch: Launch) -> Specialized:
        return Specialized(self._version(launch.kernel, launch.grid, launch.block, tuple(launch.integers.items())))

    def _compile(
        self, kernel: Op, grid: tuple[int, ...], block: tuple[int, ...], integers: tuple[tuple[int, int], ...]
    ) -> Op:
        if not isinstance(kernel, gpu.Func) or kernel.known_block_size != block or min(grid) < 0:
            return kernel
        known = {kernel.parameters[at]: number for at, number in integers}
        if IterationCounter(grid, block, known).passes_in(kernel) <= LAVAPIPE_BUDGET:
            return kernel
        root = specialize(kernel, block, {})
        (copy,) = [function for function in root.walk(gpu.Func) if function.is_kernel]
        fix_launch(copy, grid, dict(integers))
        self._lower(root)
        return copy
