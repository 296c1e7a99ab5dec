"""Branches and assertions."""

from typing import TYPE_CHECKING

from pyopt.dialects import cf
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame, Jump
from pyopt.interpreter.meanings import meaning

if TYPE_CHECKING:
    from pyopt.dialects import llvm, spirv


@meaning
def branch(op: cf.Br, frame: Frame) -> Jump:
    return Jump(op.target, frame.all(op.arguments))


@meaning
def conditional_branch(op: cf.CondBr, frame: Frame) -> Jump:
    return take_either_edge(op, frame)


def take_either_edge(op: "cf.CondBr | llvm.CondBr | spirv.BranchConditional", frame: Frame) -> Jump:
    if frame.integer(op.condition):
        return Jump(op.true_target, frame.all(op.true_arguments))
    return Jump(op.false_target, frame.all(op.false_arguments))


@meaning
def switch(op: cf.MultiwayBranch, frame: Frame) -> Jump:
    target, arguments = op.edge_for(frame.integer(op.flag))
    return Jump(target, frame.all(arguments))


@meaning
def assertion(op: cf.Assert, frame: Frame) -> None:
    if not frame.integer(op.condition):
        raise Undefined(op, f"fails: {op.msg}")
