"""Branches and assertions. LLVM and SPIR-V share them."""

from typing import TYPE_CHECKING

from pyopt.dialects import cf
from pyopt.interpreter.symbolic.frames import Frame, Jump
from pyopt.interpreter.symbolic.table import declare_encoding, encoding
from pyopt.interpreter.symbolic.terms import TRUE, any_of, folded, negated
from pyopt.ir.operation import Op

if TYPE_CHECKING:
    from pyopt.dialects import llvm, spirv


def branch(op: "cf.Br | llvm.Br | spirv.Branch", frame: Frame) -> list[Jump]:
    return [Jump(op.target, frame.all(op.arguments))]


def conditional_branch(op: "cf.CondBr | llvm.CondBr | spirv.BranchConditional", frame: Frame) -> list[Jump]:
    holds = frame.holds(op.condition)
    return [
        Jump(op.true_target, frame.all(op.true_arguments), holds),
        Jump(op.false_target, frame.all(op.false_arguments), negated(holds)),
    ]


@encoding
def switch(op: cf.MultiwayBranch, frame: Frame) -> list[Jump]:
    flag, values = frame.defined(frame[op.flag]), dict.fromkeys(value for value, _ in op.cases)
    edges = [(op.edge_for(value), folded(flag == value)) for value in values]
    edges.append((op.default, negated(any_of(*(is_taken for _, is_taken in edges)))))
    return [Jump(edge.target, frame.all(edge.arguments), is_taken) for edge, is_taken in edges]


def assertion(op: "cf.Assert | llvm.Assume | spirv.AssumeTrue", frame: Frame) -> None:
    frame.undefined_if(negated(frame.holds(op.condition)))


def unreachable(op: Op, frame: Frame) -> list[Jump]:
    frame.undefined_if(TRUE)
    return []


def leave_region(op: Op, frame: Frame) -> list[Jump]:
    return [Jump(None, frame.all(op.operands))]


declare_encoding(branch, cf.Br)
declare_encoding(conditional_branch, cf.CondBr)
declare_encoding(assertion, cf.Assert)
