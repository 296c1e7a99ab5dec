"""Runs the host side of a compiled function.

The interpreter runs it, so it may do all that the interpreter can, such as compute sizes, loop, assert and print. Only
its launches go to the device. They wait there until the host needs a result, so a whole model is one submission.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyopt.dialects import gpu, memref
from pyopt.interpreter.calling import calls
from pyopt.interpreter.kernels.overlap import check_distinct_buffers
from pyopt.interpreter.machine import Frame, Machine
from pyopt.interpreter.meanings import Meaning
from pyopt.interpreter.memory.allocation import resolve_shape
from pyopt.interpreter.memory.buffers import Buffer, View, contents, placed
from pyopt.interpreter.memory.shaped import check_sizes, row_major
from pyopt.interpreter.values import Datum, lanes_of, narrow, native_dtype
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType
from pyopt.ir.types import Type, i32
from pyopt.support.diagnostics import Diagnostic, report
from pyopt.targets.devices import Device, Launch, Specialized, dtype_of
from pyopt.targets.mirrors import Mirror, Queue
from pyopt.transforms.launches.print_log import LOG_WORDS, Message, read_log

Argument = NDArray[Any] | int | float  # an array for a tensor or memref, and else a number


class Host(Machine):
    """One run. `on_launch` hears of each launch once it is queued."""

    def __init__(self, queue: Queue) -> None:
        super().__init__()
        self.queue = queue
        self.mirrors: dict[Buffer, Mirror] = {}
        self.on_launch: Callable[[Launch], None] | None = None

    def meaning_of(self, op: Op) -> Meaning | None:
        match op:
            case gpu.LaunchFunc():
                return Meaning(self._launch, is_pure=False)
            case gpu.Launch():
                raise op.error("can't run on a device before --gpu-kernel-outlining has made it a function")
            case memref.Allocation() if not op.result.type.layout:
                return Meaning(self._allocate, is_pure=False)
        return super().meaning_of(op)

    def _allocate(self, op: memref.Allocation, frame: Frame) -> View:
        """The host's zeros take no memory until it touches them."""
        element, shape = op.result.type.element, resolve_shape(op.result.type.shape, frame.integers(op.dynamic_sizes))
        check_sizes(op, shape)
        try:
            data = np.zeros((*shape, *lanes_of(element)), native_dtype(element.scalar))
        except (MemoryError, ValueError):
            raise op.error(f"finds no memory for the shape {list(shape)}") from None
        buffer = Buffer(data.reshape(-1, *lanes_of(element)), element)
        self.mirrors[buffer] = Mirror(self.queue, buffer, is_blank=True)
        return row_major(buffer, 0, shape)

    def _launch(self, op: gpu.LaunchFunc, frame: Frame) -> list[Datum]:
        kernel = self.symbols.lookup(op, op.kernel)
        if not isinstance(kernel, FunctionLike):
            raise op.error(f"launches {op.kernel}, which is not there")
        check_distinct_buffers(op, kernel, frame.all(op.arguments))
        grid, block = tuple(frame.integers(op.grid_size)), tuple(frame.integers(op.block_size))
        if 0 not in grid:
            arguments = [self._pass(op, value, frame) for value in op.arguments]
            views = {at: it for at, it in enumerate(frame.all(op.arguments)) if isinstance(it, View)}
            layouts = {at: (view.offset, *view.shape, *view.strides) for at, view in views.items()}
            extras = tuple(frame.integers(op.cluster_size)), frame.integer(op.shared_memory_size or 0)
            self._start(launch := Launch(op, kernel, grid, block, arguments, layouts, *extras))
            if self.on_launch:
                self.on_launch(launch)
        return [None] if op.token else []

    def _start(self, launch: Launch) -> None:
        """A kernel that prints runs at once, so that its text comes before what the host prints next."""
        specialize = self.queue.device.specialize
        kernel, messages = specialize(launch) if specialize else Specialized(launch.kernel)
        if messages:
            self._run_with_log(launch._replace(kernel=kernel), messages)
            return
        self.queue.launch(launch._replace(kernel=kernel))
        if self.symbols.lookup(kernel, "vprintf"):
            self.queue.finish()

    def _run_with_log(self, launch: Launch, messages: Sequence[Message]) -> None:
        log = Mirror(self.queue, Buffer(np.zeros(LOG_WORDS, native_dtype(i32)), i32))
        layouts = {**launch.layouts, len(launch.arguments): (0, LOG_WORDS, 1)}
        try:
            self.queue.launch(
                launch._replace(arguments=[*launch.arguments, log.for_launch(launch.op)], layouts=layouts)
            )
            log.before_access(writes=False)
        finally:
            log.release()
        words = log.buffer.data.astype("<u4")
        self.output.write("".join(read_log(messages, words.tobytes())))
        if words[0] >= LOG_WORDS:
            message = f"the kernel printed more than {4 * LOG_WORDS >> 20} MB of values, and the rest is lost"
            report(Diagnostic("warning", launch.op.location, message))

    def _pass(self, op: gpu.LaunchFunc, value: Value, frame: Frame) -> Any:
        if not isinstance(value.type, MemRefType):
            return np.asarray(frame.defined(value)).astype(dtype_of(op, value.type))[()]
        view, layout = frame.view(value), value.type.strided
        if type(view.buffer) is not Buffer or not layout or layout.offset not in (None, view.offset):
            raise op.error(f"can't pass this view of type '{value.type}' to a device, which takes whole buffers")
        if view.buffer.is_freed:
            raise op.error("uses a buffer that was freed")
        if not isinstance(mirror := view.buffer.watcher, Mirror):
            mirror = self.mirrors[view.buffer] = Mirror(self.queue, view.buffer)
        return mirror.for_launch(op)


class Runner:
    """Makes runs on one device, and keeps the constant globals there between them. Close it when done."""

    def __init__(self, device: Device) -> None:
        self._queue = Queue(device)
        self._constants: dict[object, View] = {}

    @contextmanager
    def running(self) -> Iterator[Host]:
        """A machine for one call. Its buffers can be read until the block ends."""
        host, self._queue.seconds = Host(self._queue), 0.0
        host.globals.update(self._constants)
        try:
            yield host
        finally:
            self._constants = {
                op: it for op, it in host.globals.items() if isinstance(op, memref.Global) and op.constant
            }
            kept = {view.buffer for view in self._constants.values()}
            for buffer, mirror in host.mirrors.items():
                if buffer not in kept:
                    mirror.release()
            try:
                self._queue.finish()
            finally:
                self._queue.free_spare()

    def close(self) -> None:
        for view in self._constants.values():
            if view.buffer.watcher:
                view.buffer.watcher.release()
        self._constants = {}
        self._queue.free_spare()


class Run(NamedTuple):
    """The arguments as the function left them, its results, and the time that its kernels took."""

    arguments: list[Argument]
    results: list[Argument]
    seconds: float


def run_host(function: FunctionLike, arguments: Sequence[Argument], device: Device) -> Run:
    """One run, on arrays that are cast to the function's types."""
    types = calls.input_types(function)
    inputs = {key: _send(function, types[key], argument) for key, argument in zip(types, arguments, strict=True)}
    with closing(Runner(device)) as runner, runner.running() as host:
        results = calls.call(function, inputs, host)
        host.queue.finish()
        return Run(
            [_fetch(function, *pair) for pair in zip(types.values(), inputs.values(), strict=True)],
            [_fetch(function, *pair) for pair in zip(function.signature.results, results, strict=True)],
            host.queue.seconds,
        )


def _send(user: Op, type: Type, argument: Argument) -> Datum:
    data = np.asarray(argument).astype(dtype_of(user, type.scalar.scalar))
    if not isinstance(type, ShapedType):
        return data.item()
    shape = type.static_shape + lanes_of(type.element) if type.is_static else data.shape
    return placed(user, type, narrow(data.reshape(shape), type.element))


def _fetch(user: Op, type: Type, value: Datum) -> Argument:
    data = np.asarray(contents(user, value)).astype(dtype_of(user, type.scalar.scalar))
    return data if isinstance(type, ShapedType) else data.item()
