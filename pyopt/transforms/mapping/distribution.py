"""Shares the iterations of an `scf.parallel` out among processors: invocations or workgroups.

*Cyclic* distribution is right for any number of processors: each starts at its id and steps by their
count. Giving each processor *one* iteration needs no loop, but at least as many processors as iterations.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from pyopt.dialects import arith, flow, gpu, scf
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.lowering import serialize
from pyopt.transforms.mapping.launch import DIMENSIONS


class Processor(NamedTuple):
    """One dimension of a grid: where this processor is in it, and how many there are."""

    id: Value
    total: Value


# Builds the processors along an axis: 0, 1 and 2 are x, y and z.
Grid = Callable[[Builder, int], Processor]


def _ask(builder: Builder, axis: int, *queries: type[gpu.GridQuery]) -> list[Value]:
    return [builder.value(query(dimension=gpu.DIMENSIONS[axis])) for query in queries]


def local_invocations(builder: Builder, axis: int) -> Processor:
    return Processor(*_ask(builder, axis, gpu.ThreadId, gpu.BlockDim))


def workgroups(builder: Builder, axis: int) -> Processor:
    return Processor(*_ask(builder, axis, gpu.BlockId, gpu.GridDim))


def flow_workgroups(builder: Builder, axis: int) -> Processor:
    id = builder.value(flow.DispatchWorkgroupId(dimension=axis))
    return Processor(id, builder.value(flow.DispatchWorkgroupCount(dimension=axis)))


def global_invocations(builder: Builder, axis: int) -> Processor:
    groups, group, size, local = _ask(builder, axis, gpu.GridDim, gpu.BlockId, gpu.BlockDim, gpu.ThreadId)
    return Processor(_add(builder, _multiply(builder, group, size), local), _multiply(builder, size, groups))


def processors_for(loop: scf.Parallel, grid: Grid) -> list[Processor]:
    """One for each dimension of the loop. The innermost gets x."""
    builder = Rewriter(loop)
    return [grid(builder, axis) for axis in range(len(loop.step))][::-1]


def whole_workgroup(builder: Builder) -> Processor:
    """All invocations of a workgroup in one row, x fastest."""

    def join(outer: Processor, inner: Processor) -> Processor:
        id = _add(builder, _multiply(builder, outer.id, inner.total), inner.id)
        return Processor(id, _multiply(builder, outer.total, inner.total))

    return reduce(join, [local_invocations(builder, axis) for axis in range(DIMENSIONS)][::-1])


def distribute_cyclically(loop: scf.Parallel, processors: Sequence[Processor]) -> None:
    builder = Rewriter(loop)
    loop.lower = tuple(_first_iterations(builder, loop, processors))
    loop.step = tuple(_multiply(builder, step, it.total) for step, it in zip(loop.step, processors, strict=True))
    builder.changed(loop)
    serialize(loop)


def distribute_one_each(loop: scf.Parallel, processors: Sequence[Processor], guard: bool = True) -> None:
    """With a `guard`, processors past the last iteration do nothing. Without, there must be none."""
    rewriter = Rewriter(loop)
    indices = _first_iterations(rewriter, loop, processors)
    if guard:
        tests = (arith.CmpI(index, upper, predicate="slt") for index, upper in zip(indices, loop.upper, strict=True))
        then = emit_guard(rewriter, map(rewriter.value, tests))
        rewriter.move_to(then, then.terminator)
    rewriter.inline_body(loop.body.entry, indices)
    rewriter.erase(loop)


def emit_guard(builder: Builder, tests: Iterable[Value]) -> Block:
    """Builds an `scf.if`, and gives its block, which runs if all tests hold."""
    condition = reduce(lambda both, test: builder.value(arith.AndI(both, test)), tests)
    return builder.add(scf.If.build(condition)).then.entry


def _first_iterations(builder: Builder, loop: scf.Parallel, processors: Sequence[Processor]) -> list[Value]:
    bounds = zip(loop.lower, loop.step, processors, strict=True)
    return [_add(builder, lower, _multiply(builder, processor.id, step)) for lower, step, processor in bounds]


def fit_to_grid(loop: scf.Parallel, least: int = 0) -> scf.Parallel:
    """Gives a loop of `least` to three dimensions: more are serialized, and missing outer ones run once."""
    missing = max(least - len(loop.step), 0)
    if not missing and len(loop.step) <= DIMENSIONS:
        return loop
    builder = Rewriter(loop)
    bounds = [loop.lower, loop.upper, loop.step]
    mapped = [list(own[:DIMENSIONS]) for own in bounds]
    if missing:
        for listed, number in zip(mapped, (0, 1, 1), strict=True):  # from 0 to 1 by 1
            listed[:0] = [builder.constant(number)] * missing
    outer, inside = _open(builder, *mapped)
    indices = list(outer.induction_variables[missing:])
    inner = None
    if len(loop.step) > DIMENSIONS:
        inner, inside = _open(inside, *[own[DIMENSIONS:] for own in bounds])
        indices += inner.induction_variables
    inside.inline_body(loop.body.entry, indices)
    builder.erase(loop)
    if inner:
        serialize(inner)
    return outer


def collapse(loop: scf.Parallel) -> scf.Parallel:
    """Gives a loop of one dimension, from 0 by 1, over the same points in row-major order."""
    if len(loop.step) == 1:
        return loop
    builder = Rewriter(loop)
    strides = [builder.constant(1)]
    for lower, upper, step in reversed(list(zip(loop.lower, loop.upper, loop.step, strict=True))):
        strides.insert(0, _multiply(builder, strides[0], _trip_count(builder, lower, upper, step)))
    flat, inside = _open(builder, [builder.constant(0)], strides[:1], strides[-1:])
    rest, trips = flat.induction_variables[0], []
    for stride in strides[1:-1]:
        trips.append(add_folded(inside, arith.DivSI(rest, stride)))
        rest = add_folded(inside, arith.RemSI(rest, stride))
    points = zip(loop.lower, [*trips, rest], loop.step, strict=True)
    indices = [_add(inside, lower, _multiply(inside, trip, step)) for lower, trip, step in points]
    inside.inline_body(loop.body.entry, indices)
    builder.erase(loop)
    return flat


def _trip_count(builder: Builder, lower: Value, upper: Value, step: Value) -> Value:
    """Rounds up, so that a last partial step counts. The range may be empty, but not reversed."""
    span = add_folded(builder, arith.SubI(upper, lower))
    if integer_of(step) == 1:
        return span
    slack = add_folded(builder, arith.SubI(step, builder.constant(1)))
    return add_folded(builder, arith.DivSI(_add(builder, span, slack), step))


def wrap_in_one_iteration(op: Op) -> scf.Parallel:
    """Puts `op` in a loop that runs once, so that distributing the loop picks one processor for it."""
    builder = Rewriter(op)
    zero, one = builder.constant(0), builder.constant(1)
    loop, inside = _open(builder, [zero] * DIMENSIONS, [one] * DIMENSIONS, [one] * DIMENSIONS)
    inside.move(op)
    return loop


def _open(builder: Builder, *bounds: Sequence[Value]) -> tuple[scf.Parallel, Rewriter]:
    """A new empty loop, and a rewriter for its body."""
    loop = builder.add(scf.Parallel.build(*bounds))
    return loop, Rewriter(loop.terminator)


def _add(builder: Builder, left: Value, right: Value) -> Value:
    return add_folded(builder, arith.AddI(left, right))


def _multiply(builder: Builder, left: Value, right: Value) -> Value:
    return add_folded(builder, arith.MulI(left, right))
