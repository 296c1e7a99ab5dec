"""Bound buffers, push constants and the place in the grid."""

import math

from pyopt.dialects import hal
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.kernels.bindings import PushConstant, Subspan, bound, held_type
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.memory.allocation import resolve_shape
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.shaped import check_sizes, row_major
from pyopt.interpreter.values import Datum
from pyopt.ir.shaped import MemRefType, TensorType, compatible_shapes


@meaning
def subspan(op: Subspan, frame: Frame) -> View:
    whole, type = bound(op, frame), held_type(op.result)
    offset = frame.integer(op.byte_offset) if op.byte_offset else 0
    if not (isinstance(whole, View) and isinstance(type, MemRefType) and type.element is whole.buffer.element):
        raise Unsupported(op, "has no meaning yet unless all uses of its buffer are memrefs of one element type")
    if not offset and not op.dynamic_sizes and compatible_shapes(whole.shape, type.shape):
        return whole
    start, misalignment = divmod(offset, size_of(op, type.element))
    if misalignment or not 0 <= start <= len(whole.buffer.data):
        raise Undefined(op, f"starts at byte {offset}, which is at no element of its buffer")
    shape = _shape(op, type, frame, len(whole.buffer.data) - start)
    check_sizes(op, shape)
    return row_major(whole.buffer, start, shape)


def _shape(op: Subspan, type: MemRefType, frame: Frame, available: int) -> tuple[int, ...]:
    """One size that the op doesn't give takes up the rest of the buffer."""
    unknown = type.shape.count(None)
    if type.layout or (len(op.dynamic_sizes) != unknown and unknown > 1):
        raise Unsupported(op, "has no meaning yet for a part of a buffer with a layout, or with several open sizes")
    rest = available // math.prod(size or 1 for size in type.shape)
    return resolve_shape(type.shape, frame.integers(op.dynamic_sizes) or [rest])


@meaning
def tensor_cast(op: hal.TensorCast, frame: Frame) -> Datum:
    """A buffer view is held as the array of its tensor."""
    if not isinstance(op.source.type, TensorType):
        raise Unsupported(op, "has no meaning yet from a buffer view")
    return frame[op.source]


@meaning
def push_constant(op: PushConstant, frame: Frame) -> Datum:
    return bound(op, frame)


@meaning
def workgroup_query(op: hal.WorkgroupQuery, frame: Frame) -> int:
    match op:
        case hal.InterfaceWorkgroupId():
            return frame.invocation.workgroup_id[op.dimension]
        case hal.InterfaceWorkgroupCount():
            return frame.invocation.workgroup_count[op.dimension]
    return frame.invocation.workgroup_size[op.dimension]
