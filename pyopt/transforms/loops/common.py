"""What the loop transforms share."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeVar, cast

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.affine import index_math
from pyopt.dialects.scf.trips import constant_bound, count_trips, trips_of
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.effects import all_effects
from pyopt.ir.graph import Value, types_of
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter

Counted = scf.For | affine.For
CountedT = TypeVar("CountedT", bound=Counted)


def static_trips(loop: Counted) -> int | None:
    return trips_of(loop) if isinstance(loop, scf.For) else loop.trip_count


def copy_trip(builder: Builder, loop: Counted, counter: Value, carried: Sequence[Value]) -> list[Value]:
    """Builds a copy of the body, and gives what that yields."""
    body = loop.body.entry
    copies = dict(zip(body.arguments, [counter, *carried], strict=True))
    for op in body.ops[:-1]:
        builder.add(op.clone(copies))
    return [copies.get(value, value) for value in body.terminator.operands]


def inline_if_one_trip(loop: Counted | scf.Forall) -> bool:
    """Puts the body in the place of a loop that is known to run once."""
    rewriter = Rewriter(loop)
    if isinstance(loop, scf.Forall):
        limits = zip(loop.lower, loop.upper, loop.step, strict=True)
        if loop.results or any(count_trips(*each) != 1 for each in limits):
            return False
        rewriter.inline_body(loop.body.entry, list(map(rewriter.index, loop.lower)))
        rewriter.erase(loop)
    elif static_trips(loop) == 1:
        first = loop.lower if isinstance(loop, scf.For) else rewriter.index(loop.lower.constant or 0)
        rewriter.replace(loop, rewriter.inline_body(loop.body.entry, [first, *loop.inits]))
    return loop.parent is None


def add_sequel(loop: Counted) -> Op:
    """A copy behind the loop, which goes on from its results and gives theirs to their users."""
    rewriter = Rewriter.after(loop)
    sequel = loop.clone()
    rewriter.replace_all_uses(loop.results, sequel.results)
    sequel.inits = loop.results
    return rewriter.add(sequel)


def emit_end_of_strides(builder: Builder, loop: scf.For, stride: StaticOrDynamic) -> Value:
    """The greatest `lower + n * stride` up to the upper bound. It is `lower` for a loop that doesn't run."""
    lower, upper = loop.operands[:2]
    first, end, step = (constant_bound(it, loop.unsigned) for it in (lower, upper, stride))
    if first is not None and end is not None and step and step > 0:
        return builder.constant(max(end - (end - first) % step, first), lower.type)
    bounds, (start, stop, length) = Bounds(), affine_symbols(3)
    if lower.type is index and not loop.unsigned:
        if not bounds[lower].is_at_most(bounds[upper]):
            upper = builder.index(index_math.maximum(builder, [start, stop], [lower, upper]))
        return builder.index(index_math.apply(builder, stop - (stop - start) % length, [lower, upper, stride]))
    upper = builder.value((arith.MaxUI if loop.unsigned else arith.MaxSI)(upper, lower))
    stride = builder.constant(stride, lower.type) if isinstance(stride, int) else stride
    excess = builder.value(arith.RemUI(builder.value(arith.SubI(upper, lower)), stride))
    return builder.value(arith.SubI(upper, excess))


def surely_runs(loop: Counted, bounds: Bounds | None = None) -> bool:
    """Whether the loop has a trip. It does inside another loop with the same bounds."""
    if not isinstance(loop, scf.For):
        return bool(loop.trip_count)
    limits = loop.lower, loop.upper, loop.unsigned
    if any(isinstance(op, scf.For) and (op.lower, op.upper, op.unsigned) == limits for op in loop.ancestors()):
        return True
    bounds = bounds or Bounds()
    return bool(trips_of(loop)) or (not loop.unsigned and (bounds[loop.lower] + 1).is_at_most(bounds[loop.upper]))


def emit_runs(builder: Builder, loop: scf.For) -> Value:
    return builder.value(arith.CmpI(loop.lower, loop.upper, predicate="ult" if loop.unsigned else "slt"))


def with_carried(rewriter: Rewriter, loop: CountedT, inits: Sequence[Value]) -> CountedT:
    """Replaces the loop by one that also carries these values. It yields them as they are."""
    rewriter.start_at(loop)
    added: list[Value] = [loop.body.entry.add_argument(init.type, loop.location) for init in inits]
    terminator: Op = loop.body.entry.terminator
    rewriter.set_operands(terminator, [*terminator.operands, *added])
    loop.inits = (*loop.inits, *inits)
    types = [*loop.result_types, *types_of(inits)]
    wider = rewriter.add(type(loop).create(loop.operands, types, loop.attributes, [loop.body.take()]))
    rewriter.replace_all_uses(loop.results, wider.results[: len(loop.results)])
    rewriter.supersede(loop, wider)
    return cast(CountedT, wider)


def may_conflict(first: Op, others: Iterable[Op], aliasing: Aliasing) -> Op | None:
    """One of the others whose order with `first` may matter: one of the two writes memory that the other touches."""
    mine = all_effects(first)
    for other in others:
        theirs = all_effects(other)
        if mine is None or theirs is None:
            if mine != [] and theirs != []:
                return other
            continue
        for (one, here), (another, there) in product(mine, theirs):
            changes = {one, another} & {"write", "free"} and "allocate" not in (one, another)
            if changes and (not (here and there) or aliasing.may_share_buffer(here, there)):
                return other
    return None


def aliasing_around(op: Op) -> Aliasing:
    return Aliasing(op.top_level_op)
