"""Records dispatches and copies, and submits them together."""

import time
from collections.abc import Sequence
from contextlib import ExitStack

from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.buffers import Buffer
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.library import Handle
from pyopt.targets.vulkan.pipelines import Pipeline

_RESETTABLE = 0x2
_COMPUTE_AND_TRANSFER, _HOST_STAGE = 0x800 | 0x1000, 0x4000
_WRITES, _READS = 0x40 | 0x1000, 0x20 | 0x800 | 0x2000  # by shaders and transfers; the host reads too


class Commands:
    """A command buffer. Each command sees what the earlier ones wrote."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._library = connection, connection.library
        pool = connection.create("CommandPool", vk.CommandPoolCreateInfo(flags=_RESETTABLE, family=connection.family))
        info = vk.CommandBufferAllocateInfo(pool=pool, count=1)
        self._handle = self._library.make("AllocateCommandBuffers", connection.device, info)
        self._is_recording, self._descriptors = False, ExitStack()
        connection.cleanup.callback(self._descriptors.close)

    def dispatch(self, pipeline: Pipeline, buffers: Sequence[Buffer], pushed: bytes, grid: Sequence[int]) -> None:
        descriptors = pipeline.describe(buffers, self._descriptors)
        self._begin()
        pipeline.bind(self._handle, descriptors, pushed)
        self._library.call("CmdDispatch", self._handle, *grid)
        self._add_barrier()

    def copy(self, source: Buffer, target: Buffer, size: int) -> None:
        self._begin()
        self._library.call("CmdCopyBuffer", self._handle, source.handle, target.handle, 1, vk.BufferCopy(size=size))
        self._add_barrier()

    def submit(self) -> float:
        """Gives the host's time, from the submission until the queue is idle."""
        if not self._is_recording:
            return 0.0
        self._is_recording, queue = False, self._connection.queue
        with self._descriptors:
            self._library.check("EndCommandBuffer", self._handle)
            submission, start = vk.SubmitInfo(count=1, commands=self._handle), time.perf_counter()
            self._library.check("QueueSubmit", queue, 1, submission, Handle())
            self._library.check("QueueWaitIdle", queue)
            return time.perf_counter() - start

    def _begin(self) -> None:
        if not self._is_recording:
            self._library.check("BeginCommandBuffer", self._handle, vk.CommandBufferBeginInfo())
            self._is_recording = True

    def _add_barrier(self) -> None:
        barrier = vk.MemoryBarrier(source_access=_WRITES, target_access=_READS | _WRITES)
        stages = _COMPUTE_AND_TRANSFER, _COMPUTE_AND_TRANSFER | _HOST_STAGE
        self._library.call("CmdPipelineBarrier", self._handle, *stages, 0, 1, barrier, 0, None, 0, None)
