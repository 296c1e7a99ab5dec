"""Keeps copies of the interpreter's buffers on a device. Contents move only when the other side needs them."""

from typing import Literal

import numpy as np

from pyopt.interpreter.faults import Poison
from pyopt.interpreter.memory.buffers import Buffer
from pyopt.interpreter.values import narrow
from pyopt.ir.operation import Op
from pyopt.targets.devices import Device, Launch, Memory, dtype_of

_MOST_WASTE = 4  # memory is used again only for a buffer that fills at least this part of it


class Queue:
    """A device, with the launches that wait there and the memory that is free for another buffer."""

    def __init__(self, device: Device) -> None:
        self.device, self.seconds = device, 0.0
        self.in_flight: set[int] = set()  # the ids of the memory that waiting launches use
        self._is_waiting = False
        self._sizes: dict[int, int] = {}
        self._spare: list[Memory] = []

    def launch(self, launch: Launch) -> None:
        self.device.launch(launch)
        self._is_waiting = True
        self.in_flight.update(id(launch.arguments[position]) for position in launch.layouts)

    def finish(self) -> None:
        if self._is_waiting:
            self._is_waiting = False
            self.in_flight.clear()
            self.seconds += self.device.finish()

    def take(self, size: int, is_uploaded: bool) -> Memory:
        """Launches run in order, so one may reuse what an earlier one still has. An upload would have to wait."""
        idle = [it for it in self._spare if not (is_uploaded and id(it) in self.in_flight)]
        if fitting := [it for it in idle if size <= self._sizes[id(it)] <= size * _MOST_WASTE]:
            memory = min(fitting, key=lambda it: self._sizes[id(it)])
            self._spare.remove(memory)
        else:
            memory = self.device.allocate(size)
            self._sizes[id(memory)] = size
        return memory

    def give_back(self, memory: Memory) -> None:
        self._spare.append(memory)

    def free_spare(self) -> None:
        while self._spare:
            del self._sizes[id(memory := self._spare.pop())]
            self.device.free(memory)


class Mirror:
    """Watches one buffer. `newer` is the side whose contents the other lacks."""

    def __init__(self, queue: Queue, buffer: Buffer, is_blank: bool = False) -> None:
        self.queue, self.buffer, buffer.watcher = queue, buffer, self
        self.newer: Literal["host", "device", None] = None if is_blank else "host"
        self._memory: Memory | None = None

    def for_launch(self, op: Op) -> Memory:
        """The copy on the device, up to date. The kernel may write to it, unless the buffer is a constant."""
        queue, data = self.queue, self.buffer.data
        self._dtype = dtype_of(op, self.buffer.element.scalar)
        if self._memory is None:
            self._memory = queue.take(data.size * self._dtype.itemsize, is_uploaded=self.newer == "host")
        if self.newer == "host":
            if id(self._memory) in queue.in_flight:
                queue.finish()
            if data.dtype == object:
                data = np.array([0 if isinstance(it, Poison) else it for it in data.flat], object)
            queue.device.upload(self._memory, np.ascontiguousarray(data, self._dtype))
        self.newer = None if self.buffer.is_constant else "device"
        return self._memory

    def before_access(self, writes: bool) -> None:
        if self.newer == "device":
            self.queue.finish()
            self.queue.device.download(self._memory, data := np.empty(self.buffer.data.shape, self._dtype))
            self.buffer.data, self.newer = narrow(data, self.buffer.element), None
        if writes:
            self.newer = "host"

    def release(self) -> None:
        if self._memory is not None:
            self.queue.give_back(self._memory)
        self._memory, self.newer = None, "host"
