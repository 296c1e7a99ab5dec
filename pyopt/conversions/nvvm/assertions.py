"""Lowers assertions in a kernel."""

from pyopt.conversions.llvm.building import constant
from pyopt.conversions.llvm.symbols import call_external
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.nvvm.printing import string_constant
from pyopt.dialects import cf, llvm
from pyopt.ir.graph import Block
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.types import i32, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern
from pyopt.support.source import position_of

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def assertion(op: cf.Assert, rewriter: LlvmRewriter) -> bool:
    """A failure calls CUDA's `__assertfail`, which prints the message and ends the kernel."""
    function = op.parent_op
    if not isinstance(function, FunctionLike):
        raise Refused("it must stand directly in a function; run --convert-scf-to-cf first")
    head, rest = rewriter.split_off_head(op), op.block
    failure = rewriter.move_block(Block(), head.region, after=head)
    rewriter.move_to(head).add(llvm.CondBr(rewriter.converted(op.condition), true_target=rest, false_target=failure))
    rewriter.move_to(failure)
    place = position_of(op.location)
    texts = {"assert_message": op.msg, "assert_file": place.file if place else "", "assert_func": function.sym_name}
    message, file, caller = (string_constant(rewriter, function, stem, text) for stem, text in texts.items())
    line, character_size = constant(rewriter, place.line if place else 0, i32), constant(rewriter, 1, i64)
    call_external(rewriter, function, "__assertfail", [message, file, line, caller, character_size], llvm.VoidType())
    rewriter.add(llvm.Br(target=rest))
    rewriter.erase(op)
    return True
