"""Storage buffers in the device's own memory, and staging buffers through which the host reaches those."""

import ctypes
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.library import Handle, VulkanError

_STORAGE_AND_TRANSFER_USAGE = 0x20 | 0x1 | 0x2
_DEVICE_LOCAL, _MAPPABLE, _CACHED = 0x1, 0x2 | 0x4, 0x8  # mappable is visible to the host, and coherent
_LEAST_SIZE = 16  # Vulkan has no empty buffer, and an empty memref has become an array of one element


class Buffer:
    """`address` is where the host sees the contents, if it does. Closing `cleanup` frees the buffer."""

    def __init__(self, connection: Connection, size: int, is_staging: bool = False) -> None:
        library, device = connection.library, connection.device
        if size > (most := connection.limits.buffer_range):
            raise VulkanError(f"a buffer has {size} bytes, but {connection.name} can bind at most {most}")
        self.size, self.address = max(size, _LEAST_SIZE), None
        if is_staging:
            wanted = [_MAPPABLE | _CACHED, _MAPPABLE]
        else:
            wanted = [_DEVICE_LOCAL | _MAPPABLE] * connection.shares_memory + [_DEVICE_LOCAL, _MAPPABLE]
        with ExitStack() as cleanup:
            info = vk.BufferCreateInfo(size=self.size, usage=_STORAGE_AND_TRANSFER_USAGE)
            self.handle = connection.create("Buffer", info, cleanup)
            memory, flags = _allocate_for(connection, self.handle, wanted)
            cleanup.callback(library.call, "FreeMemory", device, memory, None)
            start = ctypes.c_uint64(0)
            library.check("BindBufferMemory", device, self.handle, memory, start)
            if flags & _MAPPABLE:
                self.address = library.make("MapMemory", device, memory, start, ctypes.c_uint64(self.size), 0).value
            self.cleanup = cleanup.pop_all()


def _allocate_for(connection: Connection, buffer: Handle, wanted: Sequence[int]) -> tuple[Handle, int]:
    """Memory with the first of the `wanted` sets of flags that has room, and that set."""
    library = connection.library
    needs = library.query("GetBufferMemoryRequirements", vk.MemoryRequirements(), connection.device, buffer)
    memory = library.query("GetPhysicalDeviceMemoryProperties", vk.MemoryProperties(), connection.physical)
    for flags in wanted:
        for position, type in enumerate(memory.types[: memory.type_count]):
            if needs.type_bits >> position & 1 and type.flags & flags == flags:
                with suppress(VulkanError):
                    info = vk.MemoryAllocateInfo(size=needs.size, memory_type=position)
                    return library.make("AllocateMemory", connection.device, info, None), flags
    raise VulkanError(f"{connection.name} has no memory left for a buffer of {needs.size} bytes")
