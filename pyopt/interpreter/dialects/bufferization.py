"""The bridges between tensors and buffers, and conditional deallocation."""

from pyopt.dialects import bufferization, func
from pyopt.interpreter.dialects.memref import copy_into_new_buffer
from pyopt.interpreter.dialects.tensor import without_contents
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import read_whole, write_whole
from pyopt.interpreter.memory.shaped import destination, tensor_in
from pyopt.interpreter.values import Array, Datum


@meaning
def to_tensor(op: bufferization.ToTensor, frame: Frame) -> Array:
    tensor = read_whole(op, frame, view := frame.view(op.memref))
    if op.restrict and frame.machine.allocations and any(isinstance(user, func.Return) for user in op.result.users):
        frame.machine.allocations.pop(view.buffer, None)  # it goes to the caller with the tensor, and so is no leak
    if op.writable and frame.machine.spoils_writable and not view.buffer.allocation.is_constant:
        view.write_all(op, None, Poison(op, "bufferization may overwrite the buffer"))
    return tensor


@meaning
def to_buffer(op: bufferization.ToBuffer, frame: Frame) -> View:
    return copy_into_new_buffer(op, frame, is_constant=op.read_only)


@meaning
def clone(op: bufferization.Clone, frame: Frame) -> View:
    view = copy_into_new_buffer(op, frame, is_constant=False)
    frame.machine.note_allocation(op, view.buffer)
    return view


@meaning
def alloc_tensor(op: bufferization.AllocTensor, frame: Frame) -> Datum:
    return frame[op.copy] if op.copy else without_contents(op, frame.integers(op.mixed_sizes))


@meaning
def dealloc_tensor(op: bufferization.DeallocTensor, frame: Frame) -> None:
    """A tensor has no buffer yet."""


@meaning
def materialize_in_destination(op: bufferization.MaterializeInDestination, frame: Frame) -> list[Array]:
    target = destination(op, frame, op.dest)
    write_whole(op, frame, target, frame[op.source])
    return [tensor_in(target) for _ in op.results]


@meaning
def dealloc(op: bufferization.Dealloc, frame: Frame) -> list[int]:
    pairs = zip(op.memrefs, frame.integers(op.conditions), strict=True)
    owned = dict.fromkeys(frame.view(memref).buffer.allocation for memref, condition in pairs if condition)
    retained = [frame.view(memref).buffer.allocation for memref in op.retained]
    for buffer in owned:
        if buffer not in retained:
            buffer.free(op)
    return [int(buffer in owned) for buffer in retained]
