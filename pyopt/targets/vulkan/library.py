"""Loads Vulkan and calls its functions."""

import ctypes
import sys
from typing import Any

from pyopt.support.diagnostics import UsageError

Handle = ctypes.c_uint64

INSTALL_HINT = "on Debian and Ubuntu, `apt install libvulkan1 mesa-vulkan-drivers` gives one that runs on the CPU"

_LOADERS = {"win32": "vulkan-1.dll", "darwin": "libvulkan.1.dylib"}
_FAILURES = {
    -1: "the host is out of memory",
    -2: "the device is out of memory",
    -3: "the driver could not start",
    -4: "the device was lost",
    -9: "there is no driver",
}


class VulkanError(UsageError):
    pass


class Library:
    """Functions go by their name without `vk`. An `int` is passed in 32 bits, and a structure by its address."""

    def __init__(self) -> None:
        name = _LOADERS.get(sys.platform, "libvulkan.so.1")
        try:
            self._loader = ctypes.CDLL(name)
        except OSError:
            raise VulkanError(f"cannot load {name}: install Vulkan's loader and a driver; {INSTALL_HINT}") from None

    def call(self, name: str, *arguments: Any) -> int:
        """Enough for a function that can't fail."""
        passed = [ctypes.byref(it) if isinstance(it, ctypes.Structure) else it for it in arguments]
        status: int = getattr(self._loader, f"vk{name}")(*passed)
        return status

    def check(self, name: str, *arguments: Any) -> None:
        if (status := self.call(name, *arguments)) < 0:
            raise VulkanError(f"vk{name} failed: {_FAILURES.get(status, f'its status is {status}')}")

    def make(self, name: str, *arguments: Any) -> Handle:
        """The handle that a function stores through its last argument."""
        self.check(name, *arguments, ctypes.byref(handle := Handle()))
        return handle

    def query(self, name: str, result: Any, *arguments: Any) -> Any:
        """Has a function fill in `result`, its last argument."""
        self.call(name, *arguments, ctypes.byref(result))
        return result

    def list(self, name: str, element: Any, *arguments: Any) -> Any:
        """The array that a function fills in, after it was asked for the length."""
        self.call(name, *arguments, ctypes.byref(count := ctypes.c_uint32()), None)
        self.call(name, *arguments, ctypes.byref(count), items := (element * count.value)())
        return items
