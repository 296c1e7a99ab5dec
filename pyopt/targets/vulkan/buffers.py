"""Storage buffers, in memory that the host can reach too."""

import ctypes
from contextlib import ExitStack, suppress

from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.library import Handle, VulkanError

_STORAGE_USAGE = 0x20
_DEVICE_LOCAL, _VISIBLE_AND_COHERENT = 0x1, 0x2 | 0x4
_LEAST_SIZE = 16  # Vulkan has no empty buffer, and an empty memref has become an array of one element


class Buffer:
    """`address` is where the host sees the contents. Closing `cleanup` frees the buffer."""

    def __init__(self, connection: Connection, size: int) -> None:
        library, device = connection.library, connection.device
        if size > (most := connection.limits.buffer_range):
            raise VulkanError(f"a buffer has {size} bytes, but {connection.name} can bind at most {most}")
        self.size = max(size, _LEAST_SIZE)
        with ExitStack() as cleanup:
            self.handle = connection.create(
                "Buffer", vk.BufferCreateInfo(size=self.size, usage=_STORAGE_USAGE), cleanup
            )
            memory = _allocate_for(connection, self.handle)
            cleanup.callback(library.call, "FreeMemory", device, memory, None)
            start = ctypes.c_uint64(0)
            library.check("BindBufferMemory", device, self.handle, memory, start)
            self.address = library.make("MapMemory", device, memory, start, ctypes.c_uint64(self.size), 0).value
            self.cleanup = cleanup.pop_all()


def _allocate_for(connection: Connection, buffer: Handle) -> Handle:
    """The device's own memory is faster, but the host may see only a small part of it."""
    library = connection.library
    needs = library.query("GetBufferMemoryRequirements", vk.MemoryRequirements(), connection.device, buffer)
    memory = library.query("GetPhysicalDeviceMemoryProperties", vk.MemoryProperties(), connection.physical)
    for flags in (_DEVICE_LOCAL | _VISIBLE_AND_COHERENT, _VISIBLE_AND_COHERENT):
        for position, type in enumerate(memory.types[: memory.type_count]):
            if needs.type_bits >> position & 1 and type.flags & flags == flags:
                with suppress(VulkanError):
                    info = vk.MemoryAllocateInfo(size=needs.size, memory_type=position)
                    return library.make("AllocateMemory", connection.device, info, None)
    raise VulkanError(f"{connection.name} has no memory left for a buffer of {needs.size} bytes")
