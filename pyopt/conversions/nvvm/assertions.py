"""Lowers assertions in a kernel."""

from pyopt.conversions.llvm.building import constant, first_element
from pyopt.conversions.llvm.symbols import add_symbol, call_external, fresh_name
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import cf, llvm, nvvm
from pyopt.ir.attributes import StringAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.types import i32, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def assertion(op: cf.Assert, rewriter: LlvmRewriter) -> bool:
    """A failure calls CUDA's `__assertfail`, which prints the message and ends the kernel."""
    function = op.parent_op
    if not isinstance(function, FunctionLike):
        raise Refused("it must stand directly in a function; run --convert-scf-to-cf first")
    head, rest = op.block, rewriter.split_before(op)
    failure = rewriter.move_block(Block(), head.region, after=head)
    rewriter.move_to(head).add(llvm.CondBr(rewriter.converted(op.condition), true_target=rest, false_target=failure))
    rewriter.move_to(failure)
    message, no_file, caller = (_string(function, rewriter, text) for text in (op.msg, "", function.sym_name))
    line, character_size = constant(rewriter, 0, i32), constant(rewriter, 1, i64)
    call_external(rewriter, function, "__assertfail", [message, no_file, line, caller, character_size], llvm.VoidType())
    rewriter.add(llvm.Br(target=rest))
    rewriter.erase(op)
    return True


def _string(function: Op, rewriter: LlvmRewriter, text: str) -> Value:
    name, value = fresh_name(rewriter, function, "assert_text"), StringAttr(text + "\0")
    type = llvm.string_type(value.value)
    string = llvm.Global(sym_name=name, global_type=type, linkage="internal", is_constant=True, value=value)
    add_symbol(rewriter, function, string)
    return first_element(rewriter, name, type, nvvm.GENERIC_SPACE)
