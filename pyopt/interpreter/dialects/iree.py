"""The stand-in for a bound buffer."""

from pyopt.dialects import iree
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.bindings import bound
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum


@meaning
def placeholder(op: iree.Placeholder, frame: Frame) -> Datum:
    if "binding" not in op.attributes:
        raise Unsupported(op, "names no binding")
    return bound(op, frame)
