"""Loops and conditionals. Parallel loops run in order, which is one of the orders that they allow."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from pyopt.analysis.views import is_buffer, underlying_buffers
from pyopt.dialects import scf
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.kernels.overlap import overlap
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import to_signed, to_unsigned, wrap
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op


def counted(op: Op, lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise Undefined(op, f"has the step {step}, which is not positive")
    return range(lower, upper, step)


def grid_points(ranges: Sequence[range]) -> Iterator[tuple[int, ...]]:
    """Like `itertools.product`, which would write each range out first."""
    if not ranges:
        yield ()
    elif all(ranges):
        yield from ((first, *rest) for first in ranges[0] for rest in grid_points(ranges[1:]))


def loop_points(op: Op, frame: Frame, *bounds: Sequence[Value | int]) -> Iterator[tuple[int, ...]]:
    """The points between lists of lower bounds, upper bounds and steps."""
    return grid_points([counted(op, *frame.integers(triple)) for triple in zip(*bounds, strict=True)])


@meaning
def for_loop(op: scf.For, frame: Frame) -> Running[Sequence[Datum]]:
    type, read = op.lower.type, to_unsigned if op.unsigned else to_signed
    bounds = [read(bound, type.bit_width) for bound in frame.integers(op.operands[:3])]
    carried: Sequence[Datum] = frame.all(op.inits)
    for index in counted(op, *bounds):
        carried = yield from frame.run(op.body, [wrap(index, type), *carried])
    return carried


@meaning
def conditional(op: scf.If, frame: Frame) -> Running[Sequence[Datum]]:
    region = op.then if frame.integer(op.condition) else op.otherwise
    return (yield from frame.run(region)) if region.blocks else ()


@meaning
def while_loop(op: scf.While, frame: Frame) -> Running[Sequence[Datum]]:
    carried: Sequence[Datum] = frame.all(op.inits)
    while True:
        go_on, *passed = yield from frame.run(op.before, carried)
        if not go_on:
            return passed
        carried = yield from frame.run(op.after, passed)


@meaning
def condition(op: scf.Condition, frame: Frame) -> list[Datum]:
    return [frame.integer(op.condition), *frame.all(op.values)]


@meaning
def execute_region(op: scf.ExecuteRegion, frame: Frame) -> Running[Sequence[Datum]]:
    return (yield from frame.run(op.body))


@meaning
def index_switch(op: scf.IndexSwitch, frame: Frame) -> Running[Sequence[Datum]]:
    branches = dict(zip(op.cases, op.branches, strict=True))
    return (yield from frame.run(branches.get(frame.integer(op.selector), op.default)))


def _check_apart(loop: scf.Parallel | scf.Forall, frame: Frame) -> None:
    """If two of the buffers that a parallel loop uses overlap, and it writes one of them, its trips may race."""
    if not frame.machine.trusts_parallel:
        return
    effects = [effect for op in loop.body.walk() for effect in op.effects() or ()]
    written = {it for kind, value in effects if kind == "write" and value for it in underlying_buffers(value)}
    for one, other in permutations(filter(is_buffer, loop.body.captured_values()), 2):
        origins = set(underlying_buffers(one))
        if origins & written and origins.isdisjoint(underlying_buffers(other)) and overlap(*frame.all([one, other])):
            raise Undefined(loop, "is parallel, but writes a buffer that overlaps another one in it")


@meaning
def parallel(op: scf.Parallel, frame: Frame) -> Running[Sequence[Datum]]:
    _check_apart(op, frame)
    totals = frame.all(op.inits)
    for point in loop_points(op, frame, op.lower, op.upper, op.step):
        values = yield from frame.run(op.body, point)
        for position, (region, value) in enumerate(zip(op.terminator.regions, values, strict=True)):
            (totals[position],) = yield from frame.run(region, [totals[position], value])
    return totals


@meaning
def reduce(op: scf.Reduce, frame: Frame) -> list[Datum]:
    return frame.all(op.values)


@meaning
def forall(op: scf.Forall, frame: Frame) -> Running[Sequence[Datum]]:
    """Each write of the terminator replaces the value of the shared tensor that it goes to."""
    _check_apart(op, frame)
    shared = frame.all(op.inits)
    for point in loop_points(op, frame, op.lower, op.upper, op.step):
        yield from frame.run(op.body, [*point, *shared])
        shared = frame.all(op.shared)
    return shared


@meaning
def in_parallel(op: scf.InParallel, frame: Frame) -> Running[None]:
    yield from frame.run(op.body)
