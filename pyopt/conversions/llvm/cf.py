"""Lowers branches."""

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
    """A function converts its own blocks, but the branch may be in the region of an op that stays."""
    for target in op.successors:
        rewriter.convert_signature(target)
