"""The inputs that a function in a `hal.executable` gets through its interface, not as arguments."""

from pyopt.dialects import hal, iree
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.values import Datum
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op


def binding_name(op: Op) -> str:
    """The key of the op's input in `Machine.globals`."""
    if isinstance(op, hal.InterfaceLoadConstant):
        return f"push constant {op.offset}"
    return f"binding {op.attributes.get('binding')}"


def bindings_of(function: Op) -> dict[str, Value]:
    """For each buffer and push constant, the first value that stands for it."""
    found: dict[str, Value] = {}
    for op in function.walk():
        if isinstance(op, hal.InterfaceBindingSubspan | hal.InterfaceLoadConstant | iree.Placeholder):
            found.setdefault(binding_name(op), op.result)
    return found


def bound(op: Op, frame: Frame) -> Datum:
    name = binding_name(op)
    if name not in frame.machine.globals:
        raise Unsupported(op, f"needs {name}, which the run doesn't provide")
    return frame.machine.globals[name]
