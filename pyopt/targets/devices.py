"""What a device offers to the host that drives it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pyopt.dialects import gpu
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, Type, f16, f32, f64, i1, index
from pyopt.transforms.launches.print_log import Message

Memory = Any  # whatever a device's `allocate` gives

_DTYPES: dict[Type, str] = {i1: "u1", index: "i8", f16: "f2", f32: "f4", f64: "f8"}


class Launch(NamedTuple):
    """`kernel` is the function that `op` names. Each argument is a device's memory, or a NumPy scalar.

    `layouts` has the offset, the sizes and the strides of each memref, by its position.
    """

    op: gpu.LaunchFunc
    kernel: Op
    grid: tuple[int, ...]
    block: tuple[int, ...]
    arguments: Sequence[Any]
    layouts: Mapping[int, Sequence[int]] = {}
    cluster: tuple[int, ...] = ()
    shared_bytes: int = 0  # of dynamic shared memory

    @property
    def integers(self) -> dict[int, int]:
        """The arguments that are integers, by their position."""
        return {at: int(it) for at, it in enumerate(self.arguments) if isinstance(it, np.integer)}


class Specialized(NamedTuple):
    """A kernel that was compiled for one launch. With `messages`, it takes a buffer to which it prints."""

    kernel: Op
    messages: Sequence[Message] = ()


class Device(Protocol):
    """A failure is a `UsageError`, or a `CompileError` at the op that asks for too much.

    Memory that a queued launch uses may be passed to further launches, but not freed or copied before `finish`.
    """

    name: str
    properties: Mapping[str, object]  # as options of the pipeline that compiles for it
    specialize: Callable[[Launch], Specialized] | None  # set by whoever leaves kernels to be compiled at their launch

    def allocate(self, size: int) -> Memory: ...
    def free(self, memory: Memory) -> None: ...
    def upload(self, memory: Memory, data: NDArray[Any]) -> None: ...
    def download(self, memory: Memory, data: NDArray[Any]) -> None: ...
    def close(self) -> None: ...

    def launch(self, launch: Launch) -> None:
        """Loads the kernel unless it did so before, and queues it behind the earlier ones."""

    def finish(self) -> float:
        """Runs the queued launches to their end, and gives the seconds that they took."""


def dtype_of(user: Op, type: Type) -> np.dtype[Any]:
    """How a device holds a number. A boolean is a byte."""
    if type in _DTYPES:
        return np.dtype(_DTYPES[type])
    if isinstance(type, IntegerType) and type.width in (8, 16, 32, 64):
        return np.dtype(f"{'u' if type.signedness == 'u' else 'i'}{type.width // 8}")
    raise user.error(f"can't pass '{type}' to a device")
