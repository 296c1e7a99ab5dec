"""Bound buffers, push constants and the place in the grid."""

from pyopt.dialects import hal
from pyopt.interpreter.bindings import bound
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Datum
from pyopt.ir.shaped import MemRefType, compatible_shapes


@meaning
def subspan(op: hal.InterfaceBindingSubspan, frame: Frame) -> View:
    view: View = bound(op, frame)
    type = op.result.type
    fits = isinstance(type, MemRefType) and type.element is view.buffer.element
    if frame.integer(op.byte_offset) or not (fits and compatible_shapes(view.shape, getattr(type, "shape", ()))):
        raise Unsupported(op, "has no meaning yet for a part of a buffer, or for another type of it")
    return view


@meaning
def push_constant(op: hal.InterfaceLoadConstant, frame: Frame) -> Datum:
    return bound(op, frame)


@meaning
def workgroup_query(op: hal.WorkgroupQuery, frame: Frame) -> int:
    match op:
        case hal.InterfaceWorkgroupId():
            return frame.invocation.workgroup_id[op.dimension]
        case hal.InterfaceWorkgroupCount():
            return frame.invocation.workgroup_count[op.dimension]
    return frame.invocation.workgroup_size[op.dimension]
