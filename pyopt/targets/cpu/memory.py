"""Reads the memrefs of a running program, through their descriptors."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_ALIGNMENT = 128  # enough for any vector


def words_at(address: int, count: int) -> list[int]:
    return list((ctypes.c_int64 * count).from_address(address))


class Descriptor(NamedTuple):
    """Without the allocated pointer."""

    start: int
    offset: int
    sizes: Sequence[int]
    strides: Sequence[int]

    @staticmethod
    def of(words: Sequence[int]) -> "Descriptor":
        _, start, offset, *extents = words
        return Descriptor(start, offset, extents[: len(extents) // 2], extents[len(extents) // 2 :])

    @staticmethod
    def at(rank: int, address: int) -> "Descriptor":
        return Descriptor.of(words_at(address, 3 + 2 * rank))

    def read(self, dtype: np.dtype[Any]) -> Array:
        """A copy of the elements."""
        if 0 in self.sizes:
            return np.zeros(self.sizes, dtype)
        first = (ctypes.c_char * dtype.itemsize).from_address(self.start + self.offset * dtype.itemsize)
        strides = [stride * dtype.itemsize for stride in self.strides]
        return np.lib.stride_tricks.as_strided(np.frombuffer(memoryview(first), dtype), self.sizes, strides).copy()


def aligned_copy(array: Array) -> Array:
    """A flat copy, at an address that suits any access."""
    room = np.empty(array.nbytes + _ALIGNMENT, np.uint8)
    start = -room.ctypes.data % _ALIGNMENT
    copy = room[start : start + array.nbytes].view(array.dtype)
    copy[:] = array.ravel()
    return copy
