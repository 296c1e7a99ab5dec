"""Replaces one call with a copy of the function's body, where that is allowed."""

from pyopt.dialects import cf, func
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Region
from pyopt.ir.locations import CallSiteLocation, location_attr
from pyopt.ir.operation import UnregisteredOp
from pyopt.ir.traits import AffineScope
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError

# The dialects whose regions take inlined code. As in mlir-opt, those of gpu don't.
_HOSTS = ("func", "scf", "affine", "linalg", "memref", "tensor")
_AFFINE_ACCESSES = ("affine.load", "affine.store", "affine.vector_load", "affine.vector_store")


def inline_call(call: func.Call, callee: func.Func) -> bool:
    """Inlines the call if that is allowed, and says whether it did."""
    if call.no_inline or callee.no_inline or not callee.body.blocks or not _fits(callee.body, call):
        return False
    body = callee.body.clone()
    caller = location_attr(call.location)
    for op in body.walk():
        op.location = CallSiteLocation(location_attr(op.location), caller)
    if is_straight(body):
        return _inline_block(body, call)
    _inline_blocks(body, call)
    return True


def is_straight(body: Region) -> bool:
    return len(body.blocks) == 1 and isinstance(body.entry.terminator, func.Return)


def _fits(body: Region, call: func.Call) -> bool:
    host, ops = call.parent_op, body.walk()
    if not host or host.dialect not in _HOSTS:
        return False
    if any(isinstance(op, UnregisteredOp) for op in ops):
        return False
    if not is_straight(body) and any(field.blocks != "many" for field in host.declaration.regions):
        return False
    if host.dialect == "affine":
        return all(op.name in _AFFINE_ACCESSES or (has_no_effects(op) and not op.regions) for op in body.entry)
    return host.has(AffineScope) or all(op.dialect != "affine" for op in ops)


def _inline_block(body: Region, call: func.Call) -> bool:
    """In an affine loop, what were symbols in the callee may no longer be. Then the copy is taken back."""
    rewriter, affine_ops = Rewriter(call), [op for op in body.walk() if op.dialect == "affine"]
    copies = body.entry.ops[:-1]
    results = rewriter.inline_body(body.entry, call.arguments)
    try:
        for op in affine_ops:
            op.verify_in_context()
    except CompileError:
        for op in copies:
            op.erase()
        return False
    call.replace_with(results)
    return True


def _inline_blocks(body: Region, call: func.Call) -> None:
    """Splits the block at the call. Each return becomes a jump to the second half."""
    head = call.block
    tail = head.split_before(call)
    entry, arguments = body.entry, call.operands
    call.replace_with([tail.add_argument(type, call.location) for type in call.result_types])
    previous = head
    for block in list(body.blocks):
        previous = head.region.insert(block, after=previous)
        if isinstance(leave := block.terminator, func.Return):
            Builder.before(leave).add(cf.Br(leave.values, target=tail))
            leave.erase()
    Rewriter().move_to(head).inline(entry, arguments)
