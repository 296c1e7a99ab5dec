"""Branches and calls."""

from collections.abc import Sequence

from pyopt.dialects import llvm
from pyopt.interpreter.dialects import cf
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.library import call_library
from pyopt.interpreter.machine import Frame, Jump, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum
from pyopt.ir.graph import types_of


@meaning
def branch(op: llvm.Br, frame: Frame) -> Jump:
    return Jump(op.target, frame.all(op.arguments))


@meaning
def conditional_branch(op: llvm.CondBr, frame: Frame) -> Jump:
    return cf.take_either_edge(op, frame)


@meaning
def switch(op: llvm.Switch, frame: Frame) -> Jump:
    return cf.switch(op, frame)


@meaning
def unreachable(op: llvm.Unreachable, frame: Frame) -> None:
    raise Undefined(op, "is reached")


@meaning
def leave(op: llvm.Return, frame: Frame) -> list[Datum]:
    return frame.all(op.operands)


@meaning
def call(op: llvm.Call, frame: Frame) -> Running[Sequence[Datum]]:
    """A pointer to a function is that function's op."""
    if op.callee is None:
        callee, arguments = frame.defined(op.arguments[0]), op.arguments[1:]
    else:
        callee, arguments = frame.machine.symbols.lookup(op, op.callee), op.arguments
    if not isinstance(callee, llvm.Func):
        raise Unsupported(op, "calls something that is no llvm.func")
    if callee.body.blocks:
        if types_of(arguments) != callee.signature.inputs:
            raise Unsupported(op, f"passes other arguments than @{callee.sym_name} declares")
        return (yield from frame.call(op, callee.body, frame.all(arguments)))
    if (results := call_library(op, callee.sym_name, arguments, frame)) is not None:
        return results
    if frame.machine.external_calls:
        return (yield from frame.machine.external_calls(op, callee, frame.all(arguments), frame))
    raise Unsupported(op, "calls a function that has no body")
