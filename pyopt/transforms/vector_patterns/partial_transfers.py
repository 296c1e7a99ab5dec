"""Splits a transfer that may be out of bounds into a fast path and a slow one.

An `scf.if` picks the memref itself if the whole vector fits, and else a buffer of the vector's shape. One transfer
that is in bounds then serves both. The slow path fills the buffer before a read, or empties it after a write.
"""

from collections.abc import Sequence
from functools import reduce

from pyopt.dialects import affine, arith, linalg, memref, scf, vector
from pyopt.dialects._shaped.sizes import cast_to, size_of
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tile
from pyopt.ir.traits import AllocationScope
from pyopt.ir.types import i1, index
from pyopt.rewrite.patterns import Outcome, Refusal, Rule, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.transfers import is_plain

_ALIGNMENT = 32
_SIZE, _START, _LANES = affine_dims(3)


@pattern
def assume_in_bounds(op: vector.Transfer) -> bool:
    """It is up to the caller that this is so."""
    if all(op.in_bounds):
        return False
    op.stated_in_bounds = (True,) * len(op.axes)
    return True


def splitting_patterns(by_copy: bool) -> list[Rule]:
    """The slow path is a `memref.copy` if `by_copy`, and else the old transfer."""

    def split_transfer(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
        base, scope = op.base.type, _stack_of(op)
        if all(op.in_bounds) or not (
            is_plain(op) and op.permutation_map.is_identity and isinstance(base, MemRefType) and base.strided
        ):
            return Refusal("it must move a plain block of the rank of its memref, and may be out of bounds")
        if not scope or isinstance(op.parent_op, scf.If):  # as the slow path is
            return Refusal("it stands in an scf.if, or has no stack")
        fits = _emit_fits(rewriter, op)
        with rewriter.at(top := scope.regions[0].entry, top.first):
            type = MemRefType(op.vector_type.shape, base.element)
            buffer = rewriter.value(memref.Alloca([], alignment=_ALIGNMENT, result=type))
        view, *starts = _emit_choice(rewriter, op, fits, buffer, by_copy)
        fast = op.clone()
        Rewriter().set_operand(fast, op.operands.index(op.base), view)
        fast.indices, fast.stated_in_bounds = tuple(starts), (True,) * base.rank
        rewriter.add(fast)
        if isinstance(op, vector.TransferWrite):
            slow = rewriter.add(scf.If.build(rewriter.value(arith.XOrI(fits, rewriter.constant(1, i1))))).then.entry
            with rewriter.at(slow, slow.terminator):
                _emit_slow_path(rewriter, op, buffer, by_copy)
        return fast

    return [split_transfer]


def _stack_of(op: Op) -> Op | None:
    """Trips that run one after another can share a buffer."""
    scopes = (outer for outer in op.ancestors() if outer.has(AllocationScope))
    return next((it for it in scopes if not isinstance(it, LoopLike) or it.is_parallel), None)


def _emit_fits(builder: Builder, op: vector.Transfer) -> Value:
    tests = []
    for axis, (lanes, is_inside) in enumerate(zip(op.vector_type.shape, op.in_bounds, strict=True)):
        if not is_inside:
            end = builder.index(apply(builder, _SIZE + lanes, [op.indices[axis]]))
            tests.append(
                builder.value(arith.CmpI(end, builder.index(size_of(builder, op.base, axis)), predicate="sle"))
            )
    return _emit_all(builder, tests)


def _emit_all(builder: Builder, tests: Sequence[Value]) -> Value:
    return reduce(lambda *pair: builder.value(arith.AndI(*pair)), tests)


def _emit_choice(builder: Builder, op: vector.Transfer, fits: Value, buffer: Value, by_copy: bool) -> Sequence[Value]:
    base = op.base.type
    assert isinstance(base, MemRefType) and isinstance(buffer.type, MemRefType)
    type = _common_type(base, buffer.type)
    choice = builder.add(scf.If.build(fits, [type, *[index] * base.rank], with_else=True))
    with builder.at(choice.then.entry, leave := choice.then.entry.terminator):
        whole = (
            builder.value(memref.MemorySpaceCast(op.base, result=base.replace(space=None))) if base.space else op.base
        )
        leave.set_operands([cast_to(builder, whole, type), *op.indices])
    with builder.at(choice.otherwise.entry, leave := choice.otherwise.entry.terminator):
        if isinstance(op, vector.TransferRead):
            _emit_slow_path(builder, op, buffer, by_copy)
        leave.set_operands([cast_to(builder, buffer, type), *[builder.constant(0)] * base.rank])
    return choice.results


def _common_type(base: MemRefType, buffer: MemRefType) -> MemRefType:
    """One that both can be cast to."""

    def agreed(first: Sequence[int | None], second: Sequence[int | None]) -> tuple[int | None, ...]:
        return tuple(one if one == other else None for one, other in zip(first, second, strict=True))

    shape, mine, theirs = agreed(base.shape, buffer.shape), memref.strides_of(base), memref.strides_of(buffer)
    if not (base.layout or base.space):
        return buffer.replace(shape=shape)
    return buffer.replace(
        shape=shape, layout=StridedLayout(agreed(mine.strides, theirs.strides), *agreed([mine.offset], [0]))
    )


def _emit_slow_path(builder: Builder, op: vector.Transfer, buffer: Value, by_copy: bool) -> None:
    is_read = isinstance(op, vector.TransferRead)
    if not by_copy:
        slow = builder.add(op.clone())
        with builder.at(builder.block, builder.anchor if is_read else slow):
            cell = builder.value(vector.TypeCast(buffer, result=MemRefType((), op.vector_type)))
            if is_read:
                builder.add(memref.Store(slow.result, cell, []))
            else:
                Rewriter().set_operand(slow, 0, builder.value(memref.Load(cell, [])))
        return
    if isinstance(op, vector.TransferRead):
        builder.add(linalg.Fill.build([op.padding], [buffer]))
    sizes = []
    for axis, lanes in enumerate(op.vector_type.shape):
        inputs = builder.index(size_of(builder, op.base, axis)), op.indices[axis], builder.constant(lanes)
        sizes.append(builder.value(affine.Min(inputs, map=AffineMap.of(3, 0, [_SIZE - _START, _LANES]))))
    zero = builder.constant(0)  # a transfer that starts past the end moves nothing, but no subview may start there
    overlaps = _emit_all(builder, [builder.value(arith.CmpI(size, zero, predicate="sgt")) for size in sizes])
    with builder.at(block := builder.add(scf.If.build(overlaps)).then.entry, block.terminator):
        parts = Tile(op.indices, sizes).take(builder, op.base), Tile([0] * len(sizes), sizes).take(builder, buffer)
        builder.add(memref.Copy(*parts) if is_read else memref.Copy(*parts[::-1]))
