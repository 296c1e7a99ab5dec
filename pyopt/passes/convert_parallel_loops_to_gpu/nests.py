"""Decides whether a nest of mapped loops can be one launch.

All threads of a block run what stands around an inner loop, and blocks can't wait for each other. So only the
innermost loop may have effects, and what follows a reduction, which waits for all threads.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, gpu, scf
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constraints import AnyFloat, SignlessInteger
from pyopt.ir.effects import has_no_effects, integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import Refused


class Axis(NamedTuple):
    """One dimension of a loop. `most` is its upper bound, or a limit on that which is known before the launch."""

    mapping: gpu.LoopDimMap
    counter: Value
    lower: Value
    upper: Value
    step: Value
    most: Value | int

    @property
    def is_sequential(self) -> bool:
        return self.mapping.processor == "sequential"


class Level(NamedTuple):
    loop: scf.Parallel
    axes: Sequence[Axis]


def mappings_of(op: Op) -> list[gpu.LoopDimMap]:
    """One for each dimension of a parallel loop, or none."""
    stated = op.attributes.get(gpu.MAPPING)
    if not (isinstance(op, scf.Parallel) and isinstance(stated, ArrayAttr)):
        return []
    mappings = [item for item in stated.items if isinstance(item, gpu.LoopDimMap)]
    maps = [map for mapping in mappings for map in (mapping.map, mapping.bound)]
    if len(mappings) != len(op.step) or any((it.dims, it.symbols, len(it.results)) != (1, 0, 1) for it in maps):
        raise op.error("needs a #gpu.loop_dim_map for each dimension, with maps from one dimension to one")
    return mappings


def nest_of(root: scf.Parallel) -> list[Level]:
    """The loops that take processors, from the outside in. Raises `Refused` with the reason."""
    if root.results or not mappings_of(root):
        raise Refused("blocks can't reduce, and the loop needs a mapping")
    nest, bounds = [], Bounds()
    loop: scf.Parallel | None = root
    while loop:
        dimensions = zip(mappings_of(loop), loop.induction_variables, loop.lower, loop.upper, loop.step, strict=True)
        nest.append(Level(loop, [_axis(root, bounds, *dimension) for dimension in dimensions]))
        loop = _inner_loop(loop)
    processors = [axis.mapping.processor for level in nest for axis in level.axes if not axis.is_sequential]
    if len(set(processors)) < len(processors):
        raise Refused("it maps two dimensions to one processor")
    for level in nest:
        if level.loop.results:
            _check_reduction(level, level is nest[-1], processors, bounds)
    return nest


def _axis(root: Op, bounds: Bounds, mapping: gpu.LoopDimMap, counter: Value, *limits: Value) -> Axis:
    lower, upper, step = limits
    if mapping.processor == "sequential":
        return Axis(mapping, counter, lower, upper, step, upper)
    most = upper if _is_known_before(root, upper) else _limit_on(upper, bounds)
    if most is None or not (_is_known_before(root, lower) and _is_known_before(root, step)):
        raise Refused("the trips of a mapped dimension have no limit that is known before the launch")
    return Axis(mapping, counter, lower, upper, step, most)


def _is_known_before(root: Op, value: Value) -> bool:
    return integer_of(value) is not None or not root.regions[0].defines(value)


def _limit_on(upper: Value, bounds: Bounds) -> Value | int | None:
    most = bounds.upper_bound(upper)
    candidates = upper.owner.operands if isinstance(upper.owner, arith.MinSI) else ()
    return next((operand for operand in candidates if most is not None and integer_of(operand) == most), most)


def _inner_loop(loop: scf.Parallel) -> scf.Parallel | None:
    ops = loop.body.entry.ops[:-1]
    mapped = [op for op in ops if any(mapping.processor != "sequential" for mapping in mappings_of(op))]
    if not mapped:
        return None
    inner = mapped[0]
    assert isinstance(inner, scf.Parallel)
    repeated = takewhile(lambda op: op is not inner, ops) if inner.results else [op for op in ops if op is not inner]
    if len(mapped) > 1 or not all(map(has_no_effects, repeated)):
        raise Refused("beside an inner loop stands an op with effects, which each thread would repeat")
    return inner


def _check_reduction(level: Level, is_innermost: bool, processors: Sequence[str], bounds: Bounds) -> None:
    own = {axis.mapping.processor for axis in level.axes}
    if not is_innermost or own != {processor for processor in processors if processor.startswith("thread")}:
        raise Refused("a reduction must be over all threads of a block, and nothing else")
    for axis in level.axes:
        is_plain = axis.mapping.map.is_identity and axis.mapping.bound.is_identity
        if not (is_plain and axis.most is axis.upper and (bounds[axis.lower] + 1).is_at_most(bounds[axis.upper])):
            raise Refused("a reduction must have one trip for each thread, and at least one")
    for region, result in zip(level.loop.terminator.regions, level.loop.results, strict=True):
        if region.captured_values() or not (SignlessInteger | AnyFloat).accepts(result.type):
            raise Refused("a reduction must combine two signless numbers, and use nothing else")
        if not all(map(has_no_effects, region.entry)):
            raise Refused("a reduction must have no effects")
