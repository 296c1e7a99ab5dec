"""Calls. A function as a value is its op."""

from collections.abc import Sequence

from pyopt.dialects import func
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.library import call_library
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name


def _function(op: Op, name: str, frame: Frame) -> Op:
    function = frame.machine.symbols.lookup(op, name)
    if not function:
        raise Unsupported(op, f"refers to @{name}, which is not there")
    return function


@meaning
def constant(op: func.Constant, frame: Frame) -> Op:
    return _function(op, op.value.root, frame)


@meaning
def call(op: func.Call | func.CallIndirect, frame: Frame) -> Running[Sequence[Datum]]:
    callee = _function(op, op.callee, frame) if isinstance(op, func.Call) else frame.defined(op.callee)
    if not callee.regions[0].blocks:
        if (results := call_library(op, symbol_name(callee) or "", op.arguments, frame)) is not None:
            return results
        if frame.machine.external_calls and isinstance(callee, FunctionLike):
            return (yield from frame.machine.external_calls(op, callee, frame.all(op.arguments), frame))
    return (yield from frame.call(op, callee.regions[0], frame.all(op.arguments)))
