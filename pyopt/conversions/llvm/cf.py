"""Lowers branches and assertions."""

from pyopt.conversions.llvm.building import new_block, split_at
from pyopt.conversions.llvm.symbols import call_runtime, string_pointer
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import cf, llvm
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def branch(op: cf.Br, rewriter: LlvmRewriter) -> Op:
    _convert_targets(op, rewriter)
    return llvm.Br(rewriter.converted_all(op.arguments), target=op.target, attributes=op.extra_attributes)


@lowering
def conditional_branch(op: cf.CondBr, rewriter: LlvmRewriter) -> Op:
    _convert_targets(op, rewriter)
    return llvm.CondBr.create(rewriter.converted_all(op.operands), (), op.attributes, successors=op.successors)


@lowering
def switch(op: cf.Switch, rewriter: LlvmRewriter) -> Op:
    def convert(edge: cf.Edge) -> cf.Edge:
        return cf.Edge(edge.target, tuple(rewriter.converted_all(edge.arguments)))

    _convert_targets(op, rewriter)
    cases = [(value, convert(edge)) for value, edge in op.cases]
    return llvm.Switch.of(rewriter.converted(op.flag), convert(op.default), cases)


def _convert_targets(op: Op, rewriter: LlvmRewriter) -> None:
    """A function converts only its entry block, since the branches to the others may be yet to be lowered."""
    for target in op.successors:
        rewriter.convert_signature(target)


@lowering
def assertion(op: cf.Assert, rewriter: LlvmRewriter) -> bool:
    """A failure prints the message and aborts."""
    condition, rest = rewriter.converted(op.condition), split_at(rewriter, op)
    failure = new_block(rewriter, rest.region.blocks[-1])
    rewriter.add(llvm.CondBr(condition, true_target=rest, false_target=failure))
    rewriter.move_to(failure)
    call_runtime(rewriter, op, "puts", string_pointer(rewriter, op, "assert_msg", op.msg))
    call_runtime(rewriter, op, "abort")
    rewriter.add(llvm.Unreachable())
    rewriter.erase(op)
    return True
