"""Turns loops that stand directly inside each other into one loop over all their trips, in the same order."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pyopt.analysis.bounds import Bounds, width_of
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.affine import index_math
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.types import index
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.common import Counted, static_trips

_A, _B, _C = affine_symbols(3)


def coalesce(loop: Counted) -> None:
    """Coalesces the nest that starts at `loop`, or those parts of it whose bounds are known ahead of them.

    `loop` stays the outermost loop.
    """
    nest = [loop]
    while len(ops := nest[-1].body.entry.ops) == 2 and isinstance(ops[0], type(loop)):
        nest.append(ops[0])
    if not (bands := list(_bands(nest))):
        raise loop.error(
            "has nothing to coalesce: that takes a loop with only a loop in it, whose bounds don't depend on the first"
        )
    for band in bands:
        if isinstance(band[0], scf.For):
            _coalesce_scf([it for it in band if isinstance(it, scf.For)])
        else:
            _coalesce_affine([it for it in band if isinstance(it, affine.For)])


def _bands(nest: Sequence[Counted]) -> Iterator[Sequence[Counted]]:
    """From the inside out, the longest runs that can become one loop."""
    end = len(nest)
    while end > 1:
        start = next((start for start in range(end - 1) if _can_merge(nest[start:end])), end - 1)
        if end - start > 1:
            yield nest[start:end]
        end = start


def _can_merge(band: Sequence[Counted]) -> bool:
    for outer, inner in pairwise(band):
        is_passed = list(inner.inits) == list(outer.carried) and outer.body.entry.terminator.operands == inner.results
        if not (is_passed and all(value.sole_user for value in outer.carried)):
            return False
    types, plain = {loop.induction_variable.type for loop in band}, [it for it in band if isinstance(it, scf.For)]
    if len(types) > 1 or any(band[0].body.defines(limit) for loop in plain for limit in loop.operands[:3]):
        return False
    may_be_dynamic = plain and types == {index} and not any(loop.unsigned for loop in plain)
    if not may_be_dynamic and None in map(static_trips, band):
        return False
    return bool(math.prod(static_trips(loop) or 1 for loop in band) < 2 ** (width_of(types.pop()) - 1))


def _coalesce_scf(band: Sequence[scf.For]) -> None:
    outer, type = band[0], band[0].lower.type
    rewriter = Rewriter(outer)
    counts = _emit_counts(rewriter, band)
    total: StaticOrDynamic = 1
    for count in counts:
        total = index_math.apply(rewriter, _A * _B, [total, count])
    limits = [rewriter.constant(it, type) if isinstance(it, int) else it for it in (0, total, 1)]
    steps = [(loop.lower, loop.step) for loop in band]
    flat = _open(rewriter, band)
    if type is index:
        moving = [at for at, count in enumerate(counts) if count != 1]
        split = (
            rewriter.add(affine.DelinearizeIndex.build(flat, [counts[at] or 1 for at in moving])) if moving else None
        )
        trips = dict(zip(moving, split.results if split else (), strict=True))
        counters = [
            rewriter.index(index_math.apply(rewriter, AffineDim(0) * _A + _B, [trips.get(at, 0), step, lower]))
            for at, (lower, step) in enumerate(steps)
        ]
    else:
        counters = _emit_narrow_counters(rewriter, flat, [integer_of(count) or 1 for count in counts], steps)
    _flatten(rewriter, band, flat, counters)
    rewriter.set_operands(outer, [*limits, *outer.inits])


def _emit_counts(builder: Builder, band: Sequence[scf.For]) -> list[StaticOrDynamic]:
    """At most one may be negative, so that their product isn't positive unless all are."""
    counts: list[StaticOrDynamic] = []
    has_doubtful = False
    for loop in band:
        count: StaticOrDynamic | None = static_trips(loop)
        if count is None:
            count = index_math.apply(builder, (_B - _A).ceildiv(_C), loop.operands[:3])
        if Bounds()[count].range.least < 0:
            count = index_math.maximum(builder, [_A, 0], [count]) if has_doubtful else count
            has_doubtful = True
        counts.append(count)
    return counts


def _emit_narrow_counters(
    builder: Builder, flat: Value, counts: Sequence[int], steps: Sequence[tuple[Value, Value]]
) -> list[Value]:
    counters = []
    for at, (lower, step) in enumerate(steps):
        trip = add_folded(builder, arith.DivUI(flat, builder.constant(math.prod(counts[at + 1 :]), flat.type)))
        trip = builder.value(arith.RemUI(trip, builder.constant(counts[at], flat.type))) if at else trip
        counters.append(add_folded(builder, arith.AddI(add_folded(builder, arith.MulI(trip, step)), lower)))
    return counters


def _coalesce_affine(band: Sequence[affine.For]) -> None:
    rewriter, counts = Rewriter(band[0]), [loop.trip_count or 0 for loop in band]
    flat, counters = _open(rewriter, band), []
    for at, loop in enumerate(band):
        trip = AffineDim(0) // (math.prod(counts[at + 1 :]) or 1)
        formula = (trip % (counts[at] or 1) if at else trip) * loop.step + (loop.lower.constant or 0)
        counters.append(rewriter.index(index_math.apply(rewriter, formula, [flat], compose=False)))
    _flatten(rewriter, band, flat, counters)
    band[0].set_bounds(BoundMap.of([0]), BoundMap.of([math.prod(counts)]))
    band[0].step = 1


def _open(rewriter: Rewriter, band: Sequence[Counted]) -> Value:
    """Moves to the top of the outer loop, and gives a stand-in for its new counter."""
    body = band[0].body.entry
    rewriter.start_at(band[1])
    return body.add_argument(band[0].induction_variable.type, band[0].location)


def _flatten(rewriter: Rewriter, band: Sequence[Counted], flat: Value, counters: Sequence[Value]) -> None:
    body = band[0].body.entry
    rewriter.replace_uses(body.arguments[0], counters[0])
    rewriter.replace_uses(flat, body.arguments[0])
    body.erase_arguments([flat.index])
    for loop, counter in zip(band[1:], counters[1:], strict=True):
        rewriter.start_at(loop)
        rewriter.replace(loop, rewriter.inline_body(loop.body.entry, [counter, *loop.inits]))
