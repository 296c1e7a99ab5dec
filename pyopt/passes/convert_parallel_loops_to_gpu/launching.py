"""Builds the launch for a nest of loops."""

from collections.abc import Sequence
from functools import reduce

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, gpu, scf
from pyopt.dialects.affine.validity import is_only_dimension
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.types import index
from pyopt.passes.convert_parallel_loops_to_gpu.nests import Axis, Level, mappings_of
from pyopt.rewrite.rewriter import Rewriter

_PROCESSORS = [f"{level}_{axis}" for level in ("block", "thread") for axis in gpu.DIMENSIONS]
_NUMBER, _FIRST, _SECOND = AffineDim(0), AffineSymbol(0), AffineSymbol(1)


def launch_nest(nest: Sequence[Level], exact: bool) -> None:
    root = nest[0].loop
    rewriter = Rewriter(root)
    sizes = dict.fromkeys(_PROCESSORS, rewriter.constant(1))
    for axis in (axis for level in nest for axis in level.axes if not axis.is_sequential):
        sizes[axis.mapping.processor] = _trip_count(rewriter, axis, root)
    if exact:
        _enter_unless_empty(rewriter, list(sizes.values()))
    body = Block([index] * 2 * len(sizes), root.location)
    body.insert(gpu.Terminator())
    attributes = root.extra_attributes.without(gpu.MAPPING)
    rewriter.add(gpu.Launch((), *sizes.values(), workgroup_count=0, body=Region(body), attributes=attributes))
    ids = dict(zip(_PROCESSORS, body.arguments, strict=False))
    rewriter.move_to(body, body.terminator).move(root)
    for level in nest:
        _dissolve(level, ids, exact)
    for loop in reversed(body.walk()):
        if isinstance(loop, scf.Parallel) and not loop.results and (mappings := mappings_of(loop)):
            _make_sequential(loop, mappings)


def _trip_count(rewriter: Rewriter, axis: Axis, root: scf.Parallel) -> Value:
    def outside(limit: Value | int) -> Value:
        is_inside = isinstance(limit, int) or root.body.defines(limit)
        return rewriter.constant(integer_of(limit) or 0) if is_inside else rewriter.index(limit)

    most, lower, step = map(outside, (axis.most, axis.lower, axis.step))
    if is_only_dimension(lower) or is_only_dimension(step):  # which can't be symbols
        trips = rewriter.value(arith.CeilDivSI(rewriter.value(arith.SubI(most, lower)), step))
        return rewriter.value(affine.Apply([trips], map=axis.mapping.bound))
    count = AffineMap(1, 2, axis.mapping.bound.substitute([(_NUMBER - _FIRST).ceildiv(_SECOND)]))
    return rewriter.value(affine.Apply([most, lower, step], map=count))


def _enter_unless_empty(rewriter: Rewriter, sizes: Sequence[Value]) -> None:
    """A launch without threads is an error on a device."""
    bounds = Bounds()
    if doubtful := [size for size in sizes if bounds[size].range.least < 1]:
        zero = rewriter.constant(0)
        _enter_if(rewriter, [rewriter.value(arith.CmpI(size, zero, predicate="sgt")) for size in doubtful])


def _enter_if(rewriter: Rewriter, conditions: Sequence[Value]) -> None:
    then = rewriter.add(scf.If.build(reduce(lambda *both: rewriter.value(arith.AndI(*both)), conditions))).then.entry
    rewriter.move_to(then, then.terminator)


def _dissolve(level: Level, ids: dict[str, Value], exact: bool) -> None:
    """Puts the loop's body in its place, for the trip that the ids name."""
    loop, terminator = level.loop, level.loop.terminator
    rewriter = Rewriter(loop)
    counters = [_enter_axis(rewriter, axis, ids) for axis in level.axes]
    regions = terminator.regions
    totals = []
    rewriter.inline(loop.body.entry, counters)
    for value, region, init in zip(terminator.operands, regions, loop.inits, strict=True):
        totals.append(_reduce_over_threads(Rewriter(terminator), value, region, init if exact else None))
    rewriter.erase(terminator)
    if totals and exact:
        _leave_rest_to_first_thread(loop, [ids[axis.mapping.processor] for axis in level.axes])
    rewriter.replace(loop, totals)


def _enter_axis(rewriter: Rewriter, axis: Axis, ids: dict[str, Value]) -> Value:
    if axis.is_sequential:
        return _enter_loop(rewriter, axis.lower, axis.upper, axis.step)
    id, position = ids[axis.mapping.processor], axis.mapping.map.results[0]
    if is_only_dimension(axis.lower) or is_only_dimension(axis.step):
        distance = arith.MulI(rewriter.value(affine.Apply([id], map=axis.mapping.map)), axis.step)
        counter = rewriter.value(arith.AddI(rewriter.value(distance), axis.lower))
    else:
        scaled = AffineMap(1, 2, (position * _FIRST + _SECOND,))
        counter = rewriter.value(affine.Apply([id, axis.step, axis.lower], map=scaled))
    if axis.most is not axis.upper:
        _enter_if(rewriter, [rewriter.value(arith.CmpI(counter, axis.upper, predicate="slt"))])
    return counter


def _enter_loop(rewriter: Rewriter, lower: Value, upper: Value, step: Value) -> Value:
    loop = rewriter.add(scf.For.build(lower, upper, step))
    rewriter.move_to(loop.body.entry, loop.terminator)
    return loop.induction_variable


def _reduce_over_threads(rewriter: Rewriter, value: Value, region: Region, init: Value | None) -> Value:
    body = region.clone()
    last = body.entry.terminator
    Rewriter(last).replace(last, gpu.Yield(last.operands))
    total = rewriter.value(gpu.AllReduce(value, uniform=init is not None, body=body))
    return rewriter.inline_body(region.entry, [init, total])[0] if init else total


def _leave_rest_to_first_thread(loop: scf.Parallel, ids: Sequence[Value]) -> None:
    rest, rewriter = loop.block.ops[loop.block.ops.index(loop) + 1 : -1], Rewriter.after(loop)
    zero = rewriter.constant(0)
    _enter_if(rewriter, [rewriter.value(arith.CmpI(id, zero, predicate="eq")) for id in ids])
    for op in rest:
        rewriter.move(op)


def _make_sequential(loop: scf.Parallel, mappings: Sequence[gpu.LoopDimMap]) -> None:
    if all(mapping.processor == "sequential" for mapping in mappings):
        rewriter = Rewriter(loop)
        counters = [_enter_loop(rewriter, *limits) for limits in zip(loop.lower, loop.upper, loop.step, strict=True)]
        rewriter.inline_body(loop.body.entry, counters)
        rewriter.erase(loop)
