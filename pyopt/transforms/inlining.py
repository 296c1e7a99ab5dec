"""Replaces one call with a copy of the function's body, where that is allowed."""

from pyopt.dialects import cf, func
from pyopt.ir.graph import Block, Region
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.locations import CallSiteLocation, location_attr
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.traits import AffineScope, NeedsAffineScope, StackAllocation
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError


def inline_call(call: func.Call, callee: func.Func) -> bool:
    """Inlines the call if that is allowed, and says whether it did."""
    if call.no_inline or callee.no_inline or not callee.body.blocks or not _fits(callee.body, call):
        return False
    is_repeated = bool(_stack_buffers(callee.body)) and _is_in_loop(call)
    if is_repeated and not all(_can_serve_all_trips(buffer, callee, call) for buffer in _stack_buffers(callee.body)):
        return False
    body = callee.body.clone()
    caller = location_attr(call.location)
    for op in body.walk():
        op.location = CallSiteLocation(location_attr(op.location), caller)
    stack_buffers = _stack_buffers(body) if is_repeated else []
    rewriter, function = Rewriter(call), call.enclosing(FunctionLike)
    if not is_straight(body):
        _inline_blocks(body, call, rewriter)
    elif not _inline_block(body, call, rewriter):
        return False
    for buffer in reversed(stack_buffers):
        assert function
        rewriter.move_to(function.body.entry, function.body.entry.first).move(buffer)
    return True


def is_straight(body: Region) -> bool:
    return len(body.blocks) == 1 and isinstance(body.entry.terminator, func.Return)


def _fits(body: Region, call: Op) -> bool:
    host, ops = call.parent_op, body.walk()
    if not isinstance(host, InliningHost) or any(isinstance(op, UnregisteredOp) for op in ops):
        return False
    if is_straight(body):
        return host.accepts_inlined(body)
    takes_blocks = all(field.blocks == "many" for field in host.declaration.regions)
    keeps_symbols = host.has(AffineScope) or not any(op.has(NeedsAffineScope) for op in ops)
    return takes_blocks and keeps_symbols and host.accepts_inlined(body)


def _stack_buffers(body: Region) -> list[Op]:
    """A return frees these. Copied into a loop, they would pile up until the stack overflows."""
    return [op for op in body.walk() if op.has(StackAllocation)]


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


def _can_serve_all_trips(buffer: Op, callee: FunctionLike, call: Op) -> bool:
    """Whether one buffer at the top of the caller can stand for those that each trip of a loop would allocate."""
    if buffer.operands or buffer.block is not callee.body.entry:
        return False
    for outer in call.ancestors():
        if isinstance(outer, FunctionLike):
            return True
        if not isinstance(outer, RegionBranch):  # its trips may run at once
            return False
    return False


def _inline_block(body: Region, call: func.Call, rewriter: Rewriter) -> bool:
    """Inside a loop, what were affine symbols in the callee may no longer be. Then the copy is taken back."""
    affine_ops, copies = [op for op in body.walk() if op.has(NeedsAffineScope)], body.entry.ops[:-1]
    results = rewriter.inline_body(body.entry, call.arguments)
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


def _inline_blocks(body: Region, call: func.Call, rewriter: Rewriter) -> None:
    """Splits the block at the call. Each return becomes a jump to the second half."""
    head = call.block
    tail = head.split_before(call)
    entry, arguments = body.entry, call.operands
    rewriter.replace(call, [tail.add_argument(type, call.location) for type in call.result_types])
    previous = head
    for block in list(body.blocks):
        previous = head.region.insert(block, after=previous)
        if isinstance(leave := block.terminator, func.Return):
            rewriter.start_at(leave)
            rewriter.replace(leave, cf.Br(leave.values, target=tail))
    rewriter.move_to(head).inline(entry, arguments)
