"""Lowers poison."""

from pyopt.conversions.llvm.building import blank
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import ub
from pyopt.ir.graph import Value
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def poison(op: ub.Poison, rewriter: LlvmRewriter) -> Value:
    return blank(rewriter, rewriter.types.convert(op.result.type))
