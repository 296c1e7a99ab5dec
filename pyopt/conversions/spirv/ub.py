"""Lowers the ub dialect to SPIR-V."""

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import spirv, ub
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def poison(op: ub.Poison, rewriter: SpirvRewriter) -> Outcome:
    return spirv.Undef(result=rewriter.types.convert(op.result.type))


@lowering
def unreachable(op: ub.Unreachable) -> Outcome:
    return Refusal("spirv.Unreachable can't end a region's first block") if op.block.is_entry else spirv.Unreachable()
