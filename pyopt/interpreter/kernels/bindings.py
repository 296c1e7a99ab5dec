"""The inputs that a function in a `hal.executable` gets through its interface, not as arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import hal, iree, iree_tensor_ext
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, compatible_shapes
from pyopt.ir.types import Type

Subspan = hal.InterfaceBindingSubspan | hal.LayoutBindingSubspan
PushConstant = hal.InterfaceLoadConstant | hal.InterfaceConstantLoad


def held_type(use: Value) -> Type:
    """A dispatch's tensor is held in a buffer."""
    type = use.type
    return MemRefType(type.shape, type.tensor.element) if isinstance(type, iree_tensor_ext.DispatchTensorType) else type


class Binding(NamedTuple):
    uses: Sequence[Value]

    @property
    def is_cut_up(self) -> bool:
        """Whether its uses view different parts of the buffer, or view it in different shapes."""
        types = [type for type in map(held_type, self.uses) if isinstance(type, MemRefType)]
        agree = all(compatible_shapes(type.shape, types[0].shape) for type in types)
        return len(types) == len(self.uses) and (not agree or any(byte_offset(use) != 0 for use in self.uses))

    @property
    def type(self) -> Type:
        """That of the first use. A buffer that is cut up is one row of elements."""
        first = held_type(self.uses[0])
        return MemRefType((None,), first.element) if isinstance(first, MemRefType) and self.is_cut_up else first


def binding_name(op: Op) -> str:
    """The key of the op's input in `Machine.globals`."""
    if isinstance(op, hal.InterfaceLoadConstant):
        return f"push constant {op.offset}"
    if isinstance(op, hal.InterfaceConstantLoad):
        return f"push constant {op.ordinal}"
    if isinstance(op, hal.LayoutBindingSubspan):
        return f"binding {op.binding}"
    return f"binding {op.attributes.get('binding')}"


def bindings_of(function: Op) -> dict[str, Binding]:
    """Each buffer and push constant, in the order of first use."""
    uses: dict[str, list[Value]] = {}
    for op in function.walk():
        if isinstance(op, Subspan | PushConstant | iree.Placeholder):
            uses.setdefault(binding_name(op), []).append(op.result)
    return {name: Binding(values) for name, values in uses.items()}


def byte_offset(use: Value) -> int | None:
    """Where a use starts in its buffer, unless that is computed."""
    if not isinstance(use.owner, Subspan) or not use.owner.byte_offset:
        return 0
    offset = constant_of(use.owner.byte_offset)
    return offset.value if isinstance(offset, IntegerAttr) else None


def bound(op: Op, frame: Frame) -> Datum:
    name = binding_name(op)
    if name not in frame.machine.globals:
        raise Unsupported(op, f"needs {name}, which the run doesn't provide")
    return frame.machine.globals[name]
