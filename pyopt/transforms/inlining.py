"""Replaces one call with a copy of the function's body, where that is allowed."""

from pyopt.ir.graph import Block, Region
from pyopt.ir.interfaces.calls import CallLike, Frame, InliningHost, ReturnLike, calling_conventions
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import shares_stack_with_function
from pyopt.ir.locations import CallSiteLocation, location_attr
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import AffineScope, NeedsAffineScope, StackAllocation, TiedToFunction
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError


def inline_call(call: CallLike, callee: FunctionLike, symbols: Symbols) -> bool:
    """Inlines the call if that is allowed, and says whether it did."""
    if not (callee.body.blocks and call.may_inline(callee) and _can_be_copied(callee.body, call)):
        return False
    if not _fits(callee.body, call):
        return False
    body = callee.body.clone()
    caller = location_attr(call.location)
    for op in body.walk():
        op.location = CallSiteLocation(location_attr(op.location), caller)
    prepare = calling_conventions.find(call)
    frame = prepare(call, callee, body, symbols) if prepare else Frame()
    # A return frees the stack. Copied into a loop, its buffers would pile up until it overflows.
    buffers = [op for op in body.walk() if op.has(StackAllocation) and op not in frame.settled]
    repeated = buffers if buffers and _is_in_loop(call) else []
    if not all(_can_serve_all_trips(buffer, body, call) for buffer in repeated):
        return False
    rewriter, function = Rewriter(call), call.enclosing(FunctionLike)
    if not is_straight(body):
        _inline_blocks(body, call, rewriter)
    elif not _inline_block(body, call, rewriter):
        return False
    for op in reversed([*frame.hoisted, *repeated]):
        assert function
        rewriter.move_to(function.body.entry, function.body.entry.first).move(op)
    return True


def is_straight(body: Region) -> bool:
    return len(body.blocks) == 1 and isinstance(body.entry.terminator, ReturnLike)


def _can_be_copied(body: Region, call: Op) -> bool:
    """A return from inside a nested region has no branch that could take its place."""
    for op in body.walk():
        if isinstance(op, UnregisteredOp) or op.has(TiedToFunction):
            return False
        is_own_return = isinstance(op, ReturnLike) and op.enclosing(FunctionLike) is body.parent
        if is_own_return and (op.block.parent is not body or op.operand_types != call.result_types):
            return False
    return True


def _fits(body: Region, call: Op) -> bool:
    host, ops = call.parent_op, body.walk()
    if not isinstance(host, InliningHost):
        return False
    if is_straight(body):
        return host.accepts_inlined(body)
    takes_blocks = all(field.blocks == "many" for field in host.declaration.regions)
    keeps_symbols = host.has(AffineScope) or not any(op.has(NeedsAffineScope) for op in ops)
    return takes_blocks and keeps_symbols and host.accepts_inlined(body)


def _is_in_loop(op: Op) -> bool:
    for inner in (op, *op.ancestors()):
        if isinstance(inner, FunctionLike):
            break
        if isinstance(inner, LoopLike) or (inner.parent and _is_on_cycle(inner.parent)):
            return True
    return False


def _is_on_cycle(block: Block) -> bool:
    pending, seen = list(block.successors) if block.users else [], set()
    while pending and block not in seen:
        if (following := pending.pop()) not in seen:
            seen.add(following)
            pending += following.successors
    return block in seen


def _can_serve_all_trips(buffer: Op, body: Region, call: Op) -> bool:
    """Whether one buffer at the top of the caller can stand for those that each trip of a loop would allocate."""
    return not buffer.operands and buffer.block is body.entry and shares_stack_with_function(call)


def _inline_block(body: Region, call: CallLike, rewriter: Rewriter) -> bool:
    """Inside a loop, what were affine symbols in the callee may no longer be. Then the copy is taken back."""
    affine_ops, copies = [op for op in body.walk() if op.has(NeedsAffineScope)], body.entry.ops[:-1]
    results = rewriter.inline_body(body.entry, call.call_arguments)
    try:
        for op in affine_ops:
            if op.regions:
                op.verify_regions()
            op.verify_in_context()
    except CompileError:
        for op in copies:
            rewriter.erase(op)
        return False
    rewriter.replace(call, results)
    return True


def _inline_blocks(body: Region, call: CallLike, rewriter: Rewriter) -> None:
    """Splits the block at the call. Each return becomes a jump to the second half."""
    head = call.block
    tail = head.split_before(call)
    entry, arguments = body.entry, call.call_arguments
    rewriter.replace(call, [tail.add_argument(type, call.location) for type in call.result_types])
    previous = head
    for block in list(body.blocks):
        previous = head.region.insert(block, after=previous)
        if isinstance(leave := block.terminator, ReturnLike):
            rewriter.start_at(leave)
            rewriter.replace(leave, leave.as_branch(tail))
    rewriter.move_to(head).inline(entry, arguments)
