"""Reductions over a subgroup or a workgroup, as shuffles and workgroup memory.

All but `reduce_by_subgroups` combine neighbours in pairs, then neighbouring pairs, and so on. That order doesn't depend
on the size of a subgroup, and it is the interpreter's, so a sum of floats keeps every bit.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod

from pyopt.dialects import arith, cf, gpu, memref, scf
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import i32, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.formulas import Term
from pyopt.transforms.expansions.shuffles import lane_number

_RADIX = 8  # values that one thread combines between two barriers

Reduce = gpu.AllReduce | gpu.SubgroupReduce


def is_uniform(op: Reduce) -> bool:
    """Whether all threads of the group get to the op. They all run the first block of a kernel, lowered or not."""
    owner = op.parent_op
    is_kernel = owner is not None and any(key in owner.attributes for key in ("gpu.kernel", "spirv.entry_point_abi"))
    return bool(op.uniform) or (is_kernel and op.block.is_entry)


def mark_uniform(module: Op) -> None:
    """Records that, before blocks are split."""
    for op in module.walk():
        if isinstance(op, Reduce):
            op.uniform = is_uniform(op)


def _combine(op: Reduce, builder: Builder, lhs: Value, rhs: Value) -> Value:
    if op.kind:
        return builder.value(op_for_kind(op.kind, lhs.type.scalar)(lhs, rhs))
    *steps, last = op.regions[0].entry.ops
    copies = dict(zip(op.regions[0].arguments, (lhs, rhs), strict=True))
    for step in steps:
        builder.add(step.clone(copies))
    return copies[last.operands[0]]


def _integer(builder: Builder, number: int) -> Term:
    return Term(builder, builder.constant(number, i32))


def _query(builder: Builder, kind: type[gpu.GridQuery], dimension: str) -> Term:
    return Term(builder, builder.value(kind(dimension=dimension))).cast(arith.IndexCastUI, i32)


def thread_rank(builder: Builder) -> Term:
    """The thread's number in its workgroup, with x changing fastest."""
    rank = _query(builder, gpu.ThreadId, "z")
    for dimension in "yx":
        rank = rank * _query(builder, gpu.BlockDim, dimension) + _query(builder, gpu.ThreadId, dimension)
    return rank


def thread_count(builder: Builder) -> Term:
    width, height, depth = (_query(builder, gpu.BlockDim, dimension) for dimension in gpu.DIMENSIONS)
    return width * height * depth


# Subgroups.


def reduce_lanes(
    op: Reduce, builder: Builder, value: Value, width: int, present: Value | None, size: int, stride: int = 1
) -> Value:
    """Reduces each cluster of `size` lanes that lie `stride` apart, in subgroups of `width`.

    Only the first `present` lanes have a value. `None` says that all have.
    """

    def shuffle(mode: str, value: Value, offset: Term) -> Value:
        return builder.add(gpu.Shuffle(value, offset.value, builder.constant(width, i32), mode=mode)).results[0]

    distances = [stride << step for step in range(size.bit_length() - 1)]
    if not present and op.kind:  # a named kind commutes, so each lane can compute the total for itself
        for distance in distances:
            value = _combine(op, builder, value, shuffle("xor", value, _integer(builder, distance)))
        return value
    lane = lane_number(builder)
    for distance in distances:
        has_partner = (lane + distance < lane.term(present or width)).value
        partner = builder.value(arith.Select(has_partner, shuffle("down", value, lane.term(distance)), value))
        value = builder.value(arith.Select(has_partner, _combine(op, builder, value, partner), value))
    return shuffle("idx", value, lane & ~((size - 1) * stride))


def lanes_present(builder: Builder, width: int, block_size: Sequence[int] | None) -> Value | None:
    """How many lanes this thread's subgroup has, unless it is known to be full. Threads fill subgroups in order."""
    if block_size and prod(block_size) % width == 0:
        return None
    return (thread_count(builder) - (thread_rank(builder) & -width)).apply(arith.MinSI, width).value


# Workgroups.


def reduce_by_shuffles(op: gpu.AllReduce, width: int) -> None:
    """Each subgroup of `width` reduces its values, and then its result joins those of the others in memory."""
    builder, function = Rewriter(op), _function_of(op)
    partials, present = _workgroup_buffer(op, function, width), lanes_present(builder, width, function.known_block_size)
    rank, lane = thread_rank(builder), lane_number(builder)
    subgroups = (thread_count(builder) + (width - 1)).apply(arith.DivUI, width).value
    zero, own, own_subgroup = builder.constant(0), _at(lane), _at(rank.apply(arith.DivUI, width))
    is_first_lane, is_first_thread, in_first_subgroup = lane.equals(0), rank.equals(0), rank < width

    partial = reduce_lanes(op, builder, op.value, width, present, width)
    with _only_if(builder, is_first_lane, may_branch=True):
        builder.add(memref.Store(partial, partials, [own_subgroup]))
    builder.add(gpu.Barrier())
    if present:  # the last subgroup may be too short to hold all partial results, so the first works for all
        with _only_if(builder, in_first_subgroup, may_branch=True):
            total = reduce_lanes(op, builder, builder.value(memref.Load(partials, [own])), width, subgroups, width)
            with _only_if(builder, is_first_thread, may_branch=True):
                builder.add(memref.Store(total, partials, [zero]))
        builder.add(gpu.Barrier())
        total = builder.value(memref.Load(partials, [zero]))
    else:
        total = reduce_lanes(op, builder, builder.value(memref.Load(partials, [own])), width, subgroups, width)
    builder.add(gpu.Barrier())  # or the next trip of a loop could overwrite what is still being read
    builder.replace(op, total)


def reduce_by_subgroups(op: gpu.AllReduce, threads: int) -> None:
    """In the device's own order, and for subgroups of any size: each leaves its total in memory, for all to combine."""
    builder, partials = Rewriter(op), _workgroup_buffer(op, _function_of(op), threads)
    partial = builder.value(gpu.SubgroupReduce(op.value, kind=op.kind, uniform=True))
    rank = thread_rank(builder)
    leader = builder.value(gpu.SubgroupReduce(rank.value, kind="minui", uniform=True))  # lane 0 may be idle
    with _only_if(builder, rank.equals(rank.term(leader))):
        own = builder.value(gpu.SubgroupId(upper_bound=threads))
        builder.add(memref.Store(partial, partials, [own]))
    builder.add(gpu.Barrier())
    first, one = builder.value(memref.Load(partials, [builder.constant(0)])), builder.constant(1)
    loop = builder.add(scf.For.build(one, builder.value(gpu.NumSubgroups(upper_bound=threads)), one, [first]))
    inside = Rewriter(loop.terminator)
    other = inside.value(memref.Load(partials, [loop.induction_variable]))
    inside.set_operands(loop.terminator, [_combine(op, inside, loop.carried[0], other)])
    builder.add(gpu.Barrier())  # or the next trip of a loop could overwrite what is still being read
    builder.replace(op, loop.results)


def reduce_in_memory(op: gpu.AllReduce, block_size: Sequence[int]) -> None:
    """For a device that doesn't say which threads form a subgroup."""
    builder, count = Rewriter(op), prod(block_size)
    slots, rank = _workgroup_buffer(op, _function_of(op), count), thread_rank(builder).value

    def total_from(first: Value, distances: range) -> Value:
        start = Term(builder, first)
        values = [builder.value(memref.Load(slots, [_at(start + distance)])) for distance in distances]
        while len(values) > 1:
            pairs = zip(values[::2], values[1::2], strict=False)
            values = [_combine(op, builder, *pair) for pair in pairs] + values[len(values) & ~1 :]
        return values[0]

    def gather(leads: Term, distances: range) -> None:
        with _only_if(builder, leads):
            builder.add(memref.Store(total_from(rank, distances), slots, [_at(Term(builder, rank))]))

    builder.add(memref.Store(op.value, slots, [_at(Term(builder, rank))]))
    builder.add(gpu.Barrier())
    stride = 1
    while (span := stride * _RADIX) < count:
        own, whole = Term(builder, rank), count - count % span
        gather((own & span - 1).equals(0) & (own < whole), range(0, span, stride))
        if count - whole > stride:
            gather(own.equals(whole), range(0, count - whole, stride))
        builder.add(gpu.Barrier())
        stride = span
    total = total_from(builder.constant(0, i32), range(0, count, stride))
    builder.add(gpu.Barrier())
    builder.replace(op, total)


def _at(position: Term) -> Value:
    return position.cast(arith.IndexCastUI, index).value


def _function_of(op: gpu.AllReduce) -> gpu.Func:
    """Also checks that the op can be expanded."""
    function = op.enclosing(gpu.Func)
    if not function:
        raise op.error("needs workgroup memory, so it must stand in a gpu.func; --inline may help")
    if not is_uniform(op):
        raise op.error("must be marked 'uniform', since it waits for all threads of the workgroup")
    if len(op.body.blocks) > 1:
        raise op.error("can't be lowered with branches in its region")
    return function


def _workgroup_buffer(op: gpu.AllReduce, function: gpu.Func, length: int) -> Value:
    """A further attribution of the function."""
    type = MemRefType((length,), op.value.type, space=gpu.AddressSpace.encode("workgroup"))
    buffer = function.insert_argument(function.first_attribution + len(function.workgroup_attributions), type)
    function.workgroup_count = (function.workgroup_count or 0) + 1
    return buffer


@contextmanager
def _only_if(builder: Builder, condition: Term, may_branch: bool = False) -> Iterator[None]:
    """Builds under a condition: with `cf` if the target wants that and the region allows it, and else with `scf`."""
    head, anchor = builder.block, builder.anchor
    if not (may_branch and anchor and isinstance(head.parent_op, FunctionLike)):
        then = builder.add(scf.If.build(condition.value)).then.entry
        with builder.at(then, then.terminator):
            yield
        return
    rest, then = head.split_before(anchor), head.region.insert(Block(), after=head)
    builder.move_to(head).add(cf.CondBr(condition.value, true_target=then, false_target=rest))
    builder.move_to(then, builder.move_to(then).add(cf.Br(target=rest)))
    yield
    builder.move_to(rest, anchor)
