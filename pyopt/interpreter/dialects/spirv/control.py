"""Branches, structured control flow, calls and barriers."""

from collections.abc import Sequence

from pyopt.dialects import spirv
from pyopt.interpreter.dialects import cf
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame, Jump, Meeting, Return, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum


@meaning
def branch(op: spirv.Branch, frame: Frame) -> Jump:
    return Jump(op.target, frame.all(op.arguments))


@meaning
def conditional_branch(op: spirv.BranchConditional, frame: Frame) -> Jump:
    return cf.take_either_edge(op, frame)


@meaning
def structured(op: spirv.Selection | spirv.Loop, frame: Frame) -> Running[Sequence[Datum]]:
    return (yield from frame.run(op.body)) if op.body.blocks else ()


@meaning
def wrapped_op(op: spirv.SpecConstantOperation, frame: Frame) -> Running[Datum]:
    return (yield from frame.run(op.body))[0]


@meaning
def assume(op: spirv.AssumeTrue, frame: Frame) -> None:
    if not frame.integer(op.condition):
        raise Undefined(op, "assumes a condition that doesn't hold")


@meaning
def merge(op: spirv.Merge | spirv.Yield, frame: Frame) -> list[Datum]:
    return frame.all(op.operands)


@meaning
def leave(op: spirv.Return | spirv.ReturnValue, frame: Frame) -> None:
    raise Return(frame.all(op.operands))


@meaning
def unreachable(op: spirv.Unreachable, frame: Frame) -> None:
    raise Undefined(op, "is reached")


@meaning
def call(op: spirv.FunctionCall, frame: Frame) -> Running[Sequence[Datum]]:
    callee = frame.machine.symbols.lookup(op, op.callee)
    assert callee
    return (yield from frame.call(op, callee.regions[0], frame.all(op.arguments)))


@meaning
def control_barrier(op: spirv.ControlBarrier, frame: Frame) -> Running[None]:
    yield Meeting(op, "warp" if op.execution_scope == "Subgroup" else "workgroup")


@meaning
def memory_barrier(op: spirv.MemoryBarrier, frame: Frame) -> None:
    """Every write is seen at once here. That doesn't order invocations, so a race stays one."""
