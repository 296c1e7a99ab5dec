"""Buffers of constant size, buffers and copies that nothing needs, and needless allocation scopes."""

from pyopt.dialects import memref
from pyopt.dialects._shaped.sizes import cast_back
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import AllocationScope, RecursiveEffects, Terminator
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def allocation_of_constant_size(op: memref.Allocation, rewriter: Rewriter) -> Value | None:
    dynamic, shape = split_mixed(with_constants(op.mixed_sizes))
    if shape == op.result.type.shape:
        return None
    result, marks = op.result.type.replace(shape=shape), op.extra_attributes  # one may say who frees the buffer
    static = type(op)(dynamic, op.symbols, alignment=op.alignment, result=result, attributes=marks)
    return cast_back(rewriter, static, op)


@canonicalization
def buffer_never_read(op: memref.Allocation | memref.Realloc, rewriter: Rewriter) -> bool:
    for user in op.result.users:
        if not (isinstance(user, memref.Dealloc) or (isinstance(user, memref.Store) and user.value is not op.result)):
            return False
    for doomed in [*op.result.users, op]:
        rewriter.erase(doomed)
    return True


@canonicalization
def copy_that_changes_nothing(op: memref.Copy) -> tuple[Value, ...] | None:
    empty = any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types)
    return () if empty or op.source is op.target else None


@canonicalization
def needless_scope(op: memref.AllocaScope, rewriter: Rewriter) -> tuple[Value, ...] | None:
    """A scope is needless if nothing in it allocates, or if the enclosing scope ends right after it."""
    ends_with_parent = op.parent_op and op.parent_op.has(AllocationScope) and _comes_last(op)
    if not ends_with_parent and any(map(_may_allocate_on_stack, op.body.entry)):
        return None
    return rewriter.inline_body(op.body.entry)


@canonicalization
def hoist_from_scope(op: memref.AllocaScope, rewriter: Rewriter) -> bool:
    """Moves allocations up to the next scope, if nothing runs between the ends of the two."""
    inner: Op | None = None
    outer: Op = op
    while _comes_last(outer) and outer.parent_op and not outer.parent_op.has(AllocationScope):
        inner, outer = outer, outer.parent_op
    if not (inner and outer.parent_op and _comes_last(outer)):
        return False
    left = inner.block.region
    movable = [alloca for alloca in op.walk(memref.Alloca) if not any(map(left.defines, alloca.operands))]
    for alloca in movable:
        alloca.move_before(outer)
        rewriter.changed(alloca)
    return bool(movable)


def _comes_last(op: Op) -> bool:
    last = op.block.terminator
    ends_block = last.has(Terminator) or isinstance(last, UnregisteredOp)
    return ends_block and op.next is last and len(op.block.region.blocks) == 1


def _may_allocate_on_stack(op: Op) -> bool:
    """Allocations in a nested scope don't count."""
    if isinstance(op, memref.Alloca) or (not op.has(RecursiveEffects) and op.effects() is None):
        return True
    nested = [inner for region in op.regions for block in region.blocks for inner in block]
    return not op.has(AllocationScope) and any(map(_may_allocate_on_stack, nested))
