"""Calls into NVIDIA's driver."""

import ctypes
import sys
from contextlib import suppress
from typing import Any

from pyopt.support.diagnostics import UsageError

_LIBRARY = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"


class DriverError(UsageError):
    pass


class Driver:
    """Once `context` is set, every call is made in it."""

    def __init__(self) -> None:
        self.context: ctypes.c_void_p | None = None
        try:
            self._library = ctypes.CDLL(_LIBRARY)
        except OSError:
            raise DriverError(
                f"running on CUDA needs an NVIDIA GPU and its driver, but {_LIBRARY} can't be loaded; "
                "install the driver (on Debian, `apt-get install nvidia-driver`)"
            ) from None
        self.call("cuInit", 0)

    def call(self, function: str, *arguments: object) -> None:
        """A Python `int` is passed as a C `int`. Anything wider must have a type of ctypes."""
        if self.context:  # each thread has a current context of its own, and other libraries may change it
            self._check("cuCtxSetCurrent", self.context)
        self._check(function, *arguments)

    def release(self, function: str, handle: object) -> None:
        """Frees something. After a kernel's fault every call fails, and that fault is the one to report."""
        with suppress(DriverError):
            self.call(function, handle)

    def _check(self, function: str, *arguments: object) -> None:
        if status := getattr(self._library, function)(*arguments):
            reason = ctypes.c_char_p()
            self._library.cuGetErrorString(status, ctypes.byref(reason))
            raise DriverError(f"CUDA's {function} failed: {(reason.value or b'unknown error').decode()}")

    def get(self, type: Any, function: str, *arguments: object) -> Any:
        """Calls a function that gives a value of `type` through its first argument."""
        result = type()
        self.call(function, ctypes.byref(result), *arguments)
        return result
