"""What the host asks of a device. Each request is done at once, so a token stands for nothing."""

from collections.abc import Sequence

from pyopt.conversions.spirv.abi import lowered_kernel
from pyopt.dialects import gpu
from pyopt.interpreter.calling.abi import run_as
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.kernels.grid import Launch, run_grid
from pyopt.interpreter.kernels.overlap import check_distinct_buffers
from pyopt.interpreter.machine import Frame, Invocation, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.allocation import allocate
from pyopt.interpreter.memory.gathering import read_whole, write_whole
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.types import FunctionType


def _tokens(op: gpu.Command | gpu.Alloc) -> list[Datum]:
    return [None] if op.token else []


def _grid(op: gpu.GridLaunch, frame: Frame) -> Launch:
    grid = Launch(tuple(frame.integers(op.grid_size)), tuple(frame.integers(op.block_size)))
    if min(grid.workgroups) < 0 or min(grid.size) < 1:
        raise Undefined(op, f"launches {list(grid.workgroups)} blocks of {list(grid.size)} threads")
    cluster = frame.machine.cluster_size = tuple(frame.integers(op.cluster_size)) or (1, 1, 1)
    if min(cluster) < 1 or any(count % size for count, size in zip(grid.workgroups, cluster, strict=True)):
        raise Undefined(op, f"launches {list(grid.workgroups)} blocks, which clusters of {list(cluster)} don't divide")
    frame.machine.dynamic_shared_bytes = frame.integer(op.shared_memory_size or 0)
    return grid


@meaning
def launch(op: gpu.Launch, frame: Frame) -> list[Datum]:
    grid = _grid(op, frame)

    def kernel(invocation: Invocation) -> Running[Sequence[Datum]]:
        own = Frame(invocation, frame.depth)
        own.values.update(frame.values)
        buffers = [allocate(op, it, (), invocation) for it in (*op.workgroup_attributions, *op.private_attributions)]
        ids = [*invocation.workgroup_id, *invocation.local_id]
        clusters = [*invocation.cluster_numbers()[0], *frame.machine.cluster_size] if op.cluster_size else []
        return own.run(op.body, [*ids, *grid.workgroups, *grid.size, *clusters, *buffers])

    run_grid(op, frame.machine, grid, kernel)
    return _tokens(op)


@meaning
def launch_function(op: gpu.LaunchFunc, frame: Frame) -> list[Datum]:
    """Where a `gpu.module` has been converted to a `spirv.module`, a device would run that, so this does."""
    symbols = frame.machine.symbols
    kernel = symbols.lookup(op, op.kernel)
    if isinstance(kernel, FunctionLike):
        check_distinct_buffers(op, kernel, frame.all(op.arguments))
    kernel = kernel and (lowered_kernel(kernel, symbols) or kernel)
    if not isinstance(kernel, FunctionLike):
        raise Unsupported(op, "launches a kernel whose IR is not there")
    signature = FunctionType(tuple(argument.type for argument in op.arguments), ())
    run_as(signature, kernel, frame.all(op.arguments), frame.machine, _grid(op, frame))
    return _tokens(op)


@meaning
def wait(op: gpu.Wait, frame: Frame) -> list[Datum]:
    return _tokens(op)


@meaning
def set_up(op: gpu.HostRegister | gpu.HostUnregister | gpu.SetDefaultDevice, frame: Frame) -> None:
    """There is one device, and it sees all memory."""


@meaning
def alloc(op: gpu.Alloc, frame: Frame) -> list[Datum]:
    view = allocate(op, op.memref, frame.integers(op.dynamic_sizes), frame.invocation)
    frame.machine.note_allocation(op, view.buffer)
    return [view, *_tokens(op)]


@meaning
def dealloc(op: gpu.Dealloc, frame: Frame) -> list[Datum]:
    frame.view(op.memref).buffer.free(op)
    return _tokens(op)


@meaning
def copy(op: gpu.Memcpy, frame: Frame) -> list[Datum]:
    write_whole(op, frame, frame.view(op.target), read_whole(op, frame, frame.view(op.source)))
    return _tokens(op)


@meaning
def fill(op: gpu.Memset, frame: Frame) -> list[Datum]:
    frame.view(op.target).write_all(op, frame.stamp, frame[op.value])
    return _tokens(op)
