"""Runs the host side of a compiled function: it keeps buffers on a device, and launches the kernels in order."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pyopt.analysis.aliasing import Aliasing, overlap_message
from pyopt.dialects import arith, func, gpu, memref
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import IntegerType, Type, f16, f32, f64, i1, index

Buffer = Any  # whatever a device's `allocate` gives
Argument = NDArray[Any] | int | float  # an array for a memref, and else a number

_DTYPES: dict[Type, str] = {i1: "u1", index: "i8", f16: "f2", f32: "f4", f64: "f8"}


class Launch(NamedTuple):
    """`kernel` is the function that `op` names. Each argument is a device's buffer, or a NumPy scalar."""

    op: gpu.LaunchFunc
    kernel: Op
    grid: tuple[int, ...]
    block: tuple[int, ...]
    arguments: Sequence[Any]


class Device(Protocol):
    """A failure is a `UsageError`, or a `CompileError` at the op that asks for too much."""

    name: str

    def allocate(self, size: int) -> Buffer: ...
    def free(self, buffer: Buffer) -> None: ...
    def upload(self, buffer: Buffer, data: bytes) -> None: ...
    def download(self, buffer: Buffer, size: int) -> bytes: ...
    def close(self) -> None: ...

    def launch(self, launch: Launch) -> float:
        """Loads the kernel unless it did so before, runs it to its end, and gives the seconds that it ran."""


class Run(NamedTuple):
    """The arguments as the function left them, its results, and the time that its kernels took."""

    arguments: list[Argument]
    results: list[Argument]
    seconds: float


def run_host(function: FunctionLike, arguments: Sequence[Argument], device: Device) -> Run:
    host = _Host(device)
    try:
        parameters = function.signature.inputs
        held = [host.send(function, type, argument) for type, argument in zip(parameters, arguments, strict=True)]
        results = host.call(function, held)
        return Run(
            [host.fetch(function, *pair) for pair in zip(parameters, held, strict=True)],
            [host.fetch(function, *pair) for pair in zip(function.signature.results, results, strict=True)],
            host.seconds,
        )
    finally:
        for buffer in host.buffers:
            device.free(buffer)


def dtype_of(user: Op, type: Type) -> np.dtype[Any]:
    """How a device holds a number. A boolean is a byte."""
    if type in _DTYPES:
        return np.dtype(_DTYPES[type])
    if isinstance(type, IntegerType) and type.width in (8, 16, 32, 64):
        return np.dtype(f"{'u' if type.signedness == 'u' else 'i'}{type.width // 8}")
    raise user.error(f"can't pass '{type}' to a device")


def _layout_of(user: Op, type: MemRefType) -> tuple[tuple[int, ...], np.dtype[Any]]:
    if not type.is_static or type.layout:
        raise user.error(f"can't keep '{type}' on a device: it needs a static shape and the identity layout")
    lanes = type.element.shape if isinstance(type.element, VectorType) else ()
    return type.static_shape + lanes, dtype_of(user, type.element.scalar)


def _size_of(user: Op, type: MemRefType) -> int:
    shape, dtype = _layout_of(user, type)
    return prod(shape) * dtype.itemsize


def _check_distinct(op: gpu.LaunchFunc, kernel: Op, arguments: Sequence[Any]) -> None:
    if isinstance(kernel, FunctionLike) and len(set(map(id, arguments))) < len(arguments):
        for first, second in Aliasing(kernel).distinct_arguments(kernel):
            if arguments[first] is arguments[second]:
                raise op.error(overlap_message(kernel, first, second))


class _Host:
    def __init__(self, device: Device) -> None:
        self.device, self.symbols, self.seconds = device, Symbols(), 0.0
        self.buffers: list[Buffer] = []
        self.callers: list[Op] = []

    def allocate(self, user: Op, type: MemRefType) -> Buffer:
        self.buffers.append(self.device.allocate(_size_of(user, type)))
        return self.buffers[-1]

    def send(self, user: Op, type: Type, argument: Argument) -> Buffer | np.generic:
        data = np.asarray(argument)
        if not isinstance(type, MemRefType):
            return data.astype(dtype_of(user, type))[()]
        (shape, dtype), buffer = _layout_of(user, type), self.allocate(user, type)
        self.device.upload(buffer, data.astype(dtype).reshape(shape).tobytes())
        return buffer

    def fetch(self, user: Op, type: Type, held: Buffer | np.generic) -> Argument:
        if not isinstance(type, MemRefType):
            number: int | float = held.item()
            return number
        shape, dtype = _layout_of(user, type)
        return np.frombuffer(self.device.download(held, _size_of(user, type)), dtype).reshape(shape)

    def call(self, function: FunctionLike, arguments: Sequence[Any]) -> list[Any]:
        if len(function.body.blocks) != 1 or function in self.callers:
            raise function.error("can't drive a device: it must have one block, and not call itself")
        self.callers.append(function)
        values = dict(zip(function.body.arguments, arguments, strict=True))
        *ops, terminator = function.body.entry.ops
        for op in ops:
            values.update(zip(op.results, self._run(op, values), strict=True))
        self.callers.pop()
        return [values[operand] for operand in terminator.operands]

    def _run(self, op: Op, values: dict[Value, Any]) -> Sequence[Any]:
        match op:
            case arith.Constant(value=IntegerAttr() | FloatAttr() as constant):
                return [self.send(op, op.result.type, constant.value)]
            case memref.Alloc() | memref.Alloca():
                return [self.allocate(op, op.result.type)]
            case memref.Dealloc():
                return []
            case memref.CollapseShape() | memref.ExpandShape():
                return [values[op.operands[0]]]
            case func.Call() if isinstance(callee := self.symbols.lookup(op, op.callee), FunctionLike):
                return self.call(callee, [values[operand] for operand in op.operands])
            case gpu.LaunchFunc() if not op.results and (kernel := self.symbols.lookup(op, op.kernel)):
                _check_distinct(op, kernel, [values[it] for it in op.arguments])
                grid, block = (tuple(int(values[size]) for size in sizes) for sizes in (op.grid_size, op.block_size))
                self.seconds += self.device.launch(Launch(op, kernel, grid, block, [values[it] for it in op.arguments]))
                return []
        raise op.error("can't run on the host of a device, which only allocates buffers and launches kernels")
