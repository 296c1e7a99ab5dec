"""The device as the host sees it."""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyopt.ir.operation import Op
from pyopt.targets.devices import Launch, Specialized, dtype_of
from pyopt.targets.vulkan.buffers import Buffer
from pyopt.targets.vulkan.commands import Commands
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.interface import Interface
from pyopt.targets.vulkan.loop_watch import TRIPS, cut_short, suspect_loops
from pyopt.targets.vulkan.pipelines import Pipeline
from pyopt.transforms.mapping.loop_budget import is_lavapipe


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
            "subgroup_ops": "GroupNonUniformArithmetic" in connection.capabilities,
            "most_invocations": min(limits.workgroup_invocations, limits.workgroup_size[0]),
            "most_buffers": limits.storage_buffers - 1,  # one may be needed for assertions
        }
        self._boxes = ExitStack()
        self._pipelines: dict[tuple[Op, bool], Pipeline] = {}  # by the kernel, and whether its loops are watched
        self._checked: dict[Op, tuple[object, list[Op]]] = {}  # the sizes that last passed, and their suspect loops
        self._watched: list[tuple[Buffer, Op, list[Op]]] = []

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
        loops = self._check(launch)
        if not (pipeline := self._pipelines.get(key := (launch.kernel, bool(loops)))):
            pipeline = self._pipelines[key] = Pipeline(self._connection, Interface(launch, is_watched=bool(loops)))
        interface = pipeline.interface
        boxes = {at: self._box(launch.arguments[at], dtype_of(launch.op, type)) for at, type in interface.boxed.items()}
        if loops:
            word = boxes[len(launch.arguments)] = self._box(np.int32(TRIPS), np.dtype("i4"))
            self._watched.append((word, launch.op, loops))
        buffers = [boxes.get(at) or launch.arguments[at] for at in interface.bindings]
        self._launches.dispatch(pipeline, buffers, interface.pack_scalars(launch), launch.grid)

    def _check(self, launch: Launch) -> list[Op]:
        """Refuses what is beyond the limits, and gives the loops that the driver may cut short."""
        sizes = launch.grid, launch.block, launch.integers
        checked, loops = self._checked.get(launch.kernel, (None, []))
        if checked != sizes:
            loops = suspect_loops(launch) if is_lavapipe(self.name) else []
            pipeline = self._pipelines.get((launch.kernel, bool(loops)))
            interface = pipeline.interface if pipeline else Interface(launch, is_watched=bool(loops))
            interface.check(launch, self._connection)
            self._checked[launch.kernel] = sizes, loops
        return loops

    def finish(self) -> float:
        watched, self._watched = self._watched, []
        with self._boxes:
            seconds = self._launches.submit()
            for word, op, loops in watched:
                self.download(word, trips := np.empty(1, "i4"))
                if trips[0] != TRIPS:
                    raise cut_short(op, loops)
            return seconds

    def _box(self, scalar: np.generic, dtype: np.dtype[Any]) -> Buffer:
        """A buffer that holds one argument until the launches have run."""
        buffer = self.allocate(dtype.itemsize)
        self._boxes.callback(self.free, buffer)
        self.upload(buffer, np.array([scalar]).astype(dtype))
        return buffer
