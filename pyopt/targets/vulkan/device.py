"""The device as the host routine sees it."""

import ctypes
import time
from contextlib import ExitStack

import numpy as np

from pyopt.ir.operation import Op
from pyopt.support.diagnostics import Diagnostic, report
from pyopt.targets.host import Launch
from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.buffers import Buffer
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.interface import Interface
from pyopt.targets.vulkan.library import Handle
from pyopt.targets.vulkan.pipelines import Pipeline
from pyopt.transforms.loop_budget import LAVAPIPE_BUDGET, IterationCounter

_RESETTABLE = 0x2
_COMPUTE_STAGE, _HOST_STAGE = 0x800, 0x4000
_SHADER_READ, _SHADER_WRITE, _HOST_READ = 0x20, 0x40, 0x2000


class VulkanDevice:
    """The best device that the loader knows. Close it when done."""

    def __init__(self) -> None:
        with ExitStack() as cleanup:
            self._connection = connection = Connection(cleanup)
            pool = connection.create(
                "CommandPool", vk.CommandPoolCreateInfo(flags=_RESETTABLE, family=connection.family)
            )
            info = vk.CommandBufferAllocateInfo(pool=pool, count=1)
            self._commands = connection.library.make("AllocateCommandBuffers", connection.device, info)
            connection.cleanup = cleanup.pop_all()
        self.name: str = connection.name
        self._pipelines: dict[Op, Pipeline] = {}

    def close(self) -> None:
        self._connection.cleanup.close()

    def allocate(self, size: int) -> Buffer:
        return Buffer(self._connection, size)

    def free(self, buffer: Buffer) -> None:
        buffer.cleanup.close()

    def upload(self, buffer: Buffer, data: bytes) -> None:
        ctypes.memmove(buffer.address, data, len(data))

    def download(self, buffer: Buffer, size: int) -> bytes:
        return bytes((ctypes.c_char * size).from_address(buffer.address))

    def launch(self, launch: Launch) -> float:
        """The time is the host's, from submitting the dispatch until the queue is idle."""
        connection, interface = self._connection, Interface(launch)
        interface.check(launch, connection)
        if self.name.startswith("llvmpipe"):
            _check_lavapipe_loops(launch)
        if launch.kernel not in self._pipelines:
            self._pipelines[launch.kernel] = Pipeline(connection, interface)
        self._record(self._pipelines[launch.kernel], launch)
        submission, start = vk.SubmitInfo(count=1, commands=self._commands), time.perf_counter()
        connection.library.check("QueueSubmit", connection.queue, 1, submission, Handle())
        connection.library.check("QueueWaitIdle", connection.queue)
        return time.perf_counter() - start

    def _record(self, pipeline: Pipeline, launch: Launch) -> None:
        """The dispatch, and a barrier that shows what it wrote to later kernels and to the host."""
        library, commands, interface = self._connection.library, self._commands, pipeline.interface
        library.check("BeginCommandBuffer", commands, vk.CommandBufferBeginInfo())
        pipeline.bind(commands, [launch.arguments[at] for at in interface.bindings], interface.pack_scalars(launch))
        library.call("CmdDispatch", commands, *launch.grid)
        barrier = vk.MemoryBarrier(source_access=_SHADER_WRITE, target_access=_SHADER_READ | _SHADER_WRITE | _HOST_READ)
        stages = _COMPUTE_STAGE, _COMPUTE_STAGE | _HOST_STAGE
        library.call("CmdPipelineBarrier", commands, *stages, 0, 1, barrier, 0, None, 0, None)
        library.check("EndCommandBuffer", commands)


def _check_lavapipe_loops(launch: Launch) -> None:
    """Refuses a launch that may exceed the budget, and warns about loops whose length depends on data."""
    arguments = zip(launch.kernel.regions[0].arguments, launch.arguments, strict=False)
    known = {parameter: int(number) for parameter, number in arguments if isinstance(number, np.integer)}
    counter, limit = IterationCounter(launch.grid, launch.block, known), f"lavapipe stops after {LAVAPIPE_BUDGET}"
    if (passes := counter.passes_in(launch.kernel)) > LAVAPIPE_BUDGET:
        raise launch.op.error(f"may run {passes} loop iterations in one invocation, but {limit}")
    for loop in counter.unbounded:
        report(Diagnostic("warning", loop.location, f"can't bound this loop, and {limit} iterations in silence"))
