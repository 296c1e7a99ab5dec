"""Dispatches. Each runs as a grid whose workgroups have one invocation, and its tensors are buffers."""

from collections.abc import Sequence

from pyopt.dialects import flow
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.kernels.grid import Launch, run_grid
from pyopt.interpreter.machine import Frame, Invocation, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory import views
from pyopt.interpreter.memory.allocation import resolve_shape
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.shaped import check_fits
from pyopt.interpreter.values import Array, Datum, updated
from pyopt.ir.graph import Value
from pyopt.ir.shaped import TensorType

# A dispatch must be right for any size. These leave a partial tile at the end of most tensors.
WORKGROUP_SIZE = (3, 5, 7)


@meaning
def dispatch(op: flow.DispatchWorkgroups, frame: Frame) -> Sequence[Datum]:
    arguments = [_share(op, capture, frame) for capture in op.captures]
    for result, tie, extents in zip(op.tensors, op.ties, op.result_extents, strict=True):
        if tie == flow.UNTIED:
            shape = resolve_shape(result.type.shape, frame.integers(extents))
            arguments.append(View.allocate(op, shape, result.type.element))

    def kernel(invocation: Invocation) -> Running[Sequence[Datum]]:
        return Frame(invocation, frame.depth).call(op, op.body, arguments)

    workload = [*frame.integers(op.workload), 1, 1]
    counts = tuple(-(-work // size) for work, size in zip(workload, WORKGROUP_SIZE, strict=False))
    run_grid(op, frame.machine, Launch(counts), kernel)
    return [arguments[argument.index].read_all(op, None) for argument in op.result_arguments]


def _share(op: flow.DispatchWorkgroups, capture: Value, frame: Frame) -> Datum:
    if not isinstance(capture.type, TensorType):
        return frame[capture]
    return View.holding(op, frame.defined(capture), capture.type.element)


@meaning
def workgroup_query(op: flow.WorkgroupQuery, frame: Frame) -> int:
    match op:
        case flow.DispatchWorkgroupId():
            return frame.invocation.workgroup_id[op.dimension]
        case flow.DispatchWorkgroupCount():
            return frame.invocation.workgroup_count[op.dimension]
    return WORKGROUP_SIZE[op.dimension]


@meaning
def shape(op: flow.DispatchShape, frame: Frame) -> tuple[int, ...]:
    return frame.view(op.source).shape


@meaning
def load(op: flow.Load, frame: Frame) -> Array:
    return read_tile(op, frame)


@meaning
def store(op: flow.Store, frame: Frame) -> None:
    write_tile(op, frame, op.value)


def read_tile(op: flow.Transfer, frame: Frame) -> Array:
    """Reads of what nothing can write need no record."""
    return _tile(op, frame).read_all(op, frame.stamp if op.effects() else None)


def write_tile(op: flow.Transfer, frame: Frame, written: Value) -> None:
    tile, value = _tile(op, frame), frame.defined(written)
    if (shape := value.shape[: op.part_type.rank]) != tile.shape:
        raise Undefined(op, f"stores a tensor of shape {list(shape)} to a tile of shape {list(tile.shape)}")
    tile.write_all(op, frame.stamp, value)


def _tile(op: flow.Transfer, frame: Frame) -> View:
    whole = frame.view(op.shared)
    if op.is_whole:
        return whole
    tile = views.sliced(op, frame, whole)
    check_fits(op, tile.shape, op.part_type)
    return tile


@meaning
def update(op: flow.TensorUpdate, frame: Frame) -> Array:
    target, part = frame.defined(op.target), frame.defined(op.update)
    starts, rank = frame.integers(op.start_indices), op.target.type.rank
    views.check_slice(op, target.shape[:rank], starts, part.shape[:rank], [1] * rank)
    return updated(target, (*[slice(at, at + size) for at, size in zip(starts, part.shape, strict=False)], ...), part)
