"""The device as the host sees it."""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyopt.ir.operation import Op
from pyopt.support.diagnostics import Diagnostic, report
from pyopt.targets.devices import Launch, Specialized, dtype_of
from pyopt.targets.vulkan.buffers import Buffer
from pyopt.targets.vulkan.commands import Commands
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.interface import Interface
from pyopt.targets.vulkan.pipelines import Pipeline
from pyopt.transforms.mapping.loop_budget import LAVAPIPE_BUDGET, IterationCounter


class VulkanDevice:
    """The best device that the loader knows. Close it when done."""

    def __init__(self) -> None:
        with ExitStack() as cleanup:
            self._connection = connection = Connection(cleanup)
            self._launches, self._transfers = Commands(connection), Commands(connection)
            connection.cleanup = cleanup.pop_all()
        self.name: str = connection.name
        self.specialize: Callable[[Launch], Specialized] | None = None
        limits = connection.limits
        self.properties: Mapping[str, object] = {
            "cpu": connection.is_cpu,
            "subgroup_size": connection.subgroup_size,
            "most_invocations": min(limits.workgroup_invocations, limits.workgroup_size[0]),
            "most_buffers": limits.storage_buffers - 1,  # one may be needed for assertions
        }
        self._boxes = ExitStack()
        self._pipelines: dict[Op, Pipeline] = {}
        self._checked: dict[Op, object] = {}  # for each kernel, the sizes and scalars that last passed the checks

    def close(self) -> None:
        self._boxes.close()
        self._connection.cleanup.close()

    def allocate(self, size: int) -> Buffer:
        return Buffer(self._connection, size)

    def free(self, buffer: Buffer) -> None:
        buffer.cleanup.close()

    def upload(self, buffer: Buffer, data: NDArray[Any]) -> None:
        if buffer.address:
            ctypes.memmove(buffer.address, data.ctypes.data, data.nbytes)
        elif data.nbytes:
            staging = Buffer(self._connection, data.nbytes, is_staging=True)
            with staging.cleanup:
                self.upload(staging, data)
                self._transfers.copy(staging, buffer, data.nbytes)
                self._transfers.submit()

    def download(self, buffer: Buffer, data: NDArray[Any]) -> None:
        if buffer.address:
            ctypes.memmove(data.ctypes.data, buffer.address, data.nbytes)
        elif data.nbytes:
            staging = Buffer(self._connection, data.nbytes, is_staging=True)
            with staging.cleanup:
                self._transfers.copy(buffer, staging, data.nbytes)
                self._transfers.submit()
                self.download(staging, data)

    def launch(self, launch: Launch) -> None:
        pipeline = self._pipelines.get(launch.kernel)
        interface = pipeline.interface if pipeline else Interface(launch)
        integers = [argument for argument in launch.arguments if isinstance(argument, np.integer)]
        if self._checked.get(launch.kernel) != (sizes := (launch.grid, launch.block, integers)):
            interface.check(launch, self._connection)
            if self.name.startswith("llvmpipe"):
                _check_lavapipe_loops(launch)
            self._checked[launch.kernel] = sizes
        if not pipeline:
            pipeline = self._pipelines[launch.kernel] = Pipeline(self._connection, interface)
        boxes = {at: self._box(launch.arguments[at], dtype_of(launch.op, type)) for at, type in interface.boxed.items()}
        buffers = [boxes.get(at) or launch.arguments[at] for at in interface.bindings]
        self._launches.dispatch(pipeline, buffers, interface.pack_scalars(launch), launch.grid)

    def finish(self) -> float:
        with self._boxes:
            return self._launches.submit()

    def _box(self, scalar: np.generic, dtype: np.dtype[Any]) -> Buffer:
        """A buffer that holds one argument until the launches have run."""
        buffer = self.allocate(dtype.itemsize)
        self._boxes.callback(self.free, buffer)
        self.upload(buffer, np.array([scalar]).astype(dtype))
        return buffer


def _check_lavapipe_loops(launch: Launch) -> None:
    """Refuses a launch that may exceed the budget, and warns about loops whose length depends on data."""
    arguments = zip(launch.kernel.regions[0].arguments, launch.arguments, strict=False)
    known = {parameter: int(number) for parameter, number in arguments if isinstance(number, np.integer)}
    counter, limit = IterationCounter(launch.grid, launch.block, known), f"lavapipe stops after {LAVAPIPE_BUDGET}"
    if (passes := counter.passes_in(launch.kernel)) > LAVAPIPE_BUDGET:
        raise launch.op.error(f"may run {passes} loop iterations in one invocation, but {limit}")
    for loop in counter.unbounded:
        report(Diagnostic("warning", loop.location, f"can't bound this loop, and {limit} iterations in silence"))
