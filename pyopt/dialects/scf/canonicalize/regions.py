"""Patterns for `scf.execute_region` and `scf.index_switch`."""

from pyopt.dialects import scf
from pyopt.dialects.scf.inlining import inline_blocks
from pyopt.ir.effects import integer_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def inline_region(op: scf.ExecuteRegion, rewriter: Rewriter) -> Outcome:
    if op.no_inline:
        return None
    if len(op.body.blocks) == 1 and op.yields:
        return rewriter.inline_body(op.body.entry)
    if isinstance(op.parent_op, FunctionLike | scf.ExecuteRegion):
        inline_blocks(op, rewriter)
        return True
    return None


@canonicalization
def constant_selector(op: scf.IndexSwitch, rewriter: Rewriter) -> Outcome:
    number = integer_of(op.selector)
    return None if number is None else rewriter.inline_body(op.region_for(number).entry)
