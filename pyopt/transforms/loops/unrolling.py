"""Makes one trip of a loop do the work of several. The trips that are left over follow in a loop of their own."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, groupby

from pyopt.analysis.bounds import Bounds, width_of
from pyopt.analysis.views import is_allocation
from pyopt.dialects import affine, arith, memref, scf
from pyopt.dialects.affine import composition
from pyopt.dialects.affine.bound_map import BoundMap, concatenate
from pyopt.dialects.scf.trips import constant_bound
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent
from pyopt.ir.types import index
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.common import (
    Counted,
    add_sequel,
    aliasing_around,
    copy_trip,
    emit_end_of_strides,
    inline_if_one_trip,
    static_trips,
    with_carried,
)

_MOST_OPS = 1_000_000  # in an unrolled body

Counter = Callable[[Builder, int], Value]  # builds the induction variable of one of the trips that were merged


def unroll(loop: Counted, factor: int) -> None:
    """Repeats the body `factor` times. A loop that then runs just once gives way to its body."""
    if (factor := _checked_factor(loop, factor)) > 1:
        model, counter = loop.clone(), _widen(loop, factor)
        terminator = loop.body.entry.terminator
        rewriter, carried = Rewriter(terminator), list(terminator.operands)
        for trip in range(1, factor):
            variable = counter(rewriter, trip) if model.induction_variable.users else loop.induction_variable
            carried = copy_trip(rewriter, model, variable, carried)
        rewriter.set_operands(terminator, carried)
        Rewriter().erase(model)
    inline_if_one_trip(loop)


def unroll_and_jam(loop: scf.For, factor: int) -> None:
    """Like `unroll`, but the copies of each inner loop become one loop. The trips must not depend on each other."""
    if not any(_is_jammed(op, loop) for op in loop.body.entry):
        unroll(loop, factor)
        return
    if (factor := _checked_factor(loop, factor)) > 1:
        _check_independent(loop)
        _jam(loop, loop.body.entry, [{} for _ in range(factor - 1)], _widen(loop, factor))
    inline_if_one_trip(loop)


def _checked_factor(loop: Counted, factor: int) -> int:
    if factor < 1:
        raise loop.error(f"can't be unrolled by {factor}")
    trips, size = static_trips(loop), len(loop.body.walk())
    factor = 1 if size == 1 and not loop.results else factor if trips is None else min(factor, trips)
    if factor * size > _MOST_OPS:
        raise loop.error(f"would have over {_MOST_OPS} ops if it were unrolled by {factor}")
    if isinstance(loop, affine.For):
        if len(loop.lower_map.results) + len(loop.upper_map.results) > 2:
            raise loop.error("can't be unrolled, since a bound is a minimum or a maximum")
    elif factor > 1:
        step = constant_bound(loop.step, loop.unsigned)
        if (step is None and loop.step.type is not index) or (step or 1) * factor >= 2 ** (
            width_of(loop.step.type) - 1
        ):
            raise loop.error(f"can't be unrolled by {factor}, since its step might overflow")
    return factor


def _widen(loop: Counted, factor: int) -> Counter:
    """Multiplies the step, and leaves the trips that don't fill such a step to a copy of the loop."""
    trips = static_trips(loop)
    rest = add_sequel(loop) if trips is None or trips % factor else None
    counter = _widen_scf(loop, factor, rest) if isinstance(loop, scf.For) else _widen_affine(loop, factor, rest)
    if isinstance(rest, Counted):
        inline_if_one_trip(rest)
    return counter


def _widen_scf(loop: scf.For, factor: int, rest: Op | None) -> Counter:
    rewriter, step, type, upper = Rewriter(loop), loop.step, loop.step.type, loop.operands[1]
    stride = add_folded(rewriter, arith.MulI(step, rewriter.constant(factor, type)))
    if rest:
        upper = emit_end_of_strides(rewriter, loop, stride)
        rewriter.set_operands(rest, [upper, *rest.operands[1:]])
    rewriter.set_operands(loop, [loop.lower, upper, stride, *loop.inits])

    def counter(builder: Builder, trip: int) -> Value:
        length = constant_bound(step, loop.unsigned)
        offset = builder.constant(trip * (length or 1), type)
        return builder.value(
            arith.AddI(loop.induction_variable, offset if length else builder.value(arith.MulI(step, offset)))
        )

    return counter


def _widen_affine(loop: affine.For, factor: int, rest: Op | None) -> Counter:
    step = loop.step
    if isinstance(rest, affine.For):
        both = concatenate([loop.lower, loop.upper])
        lower, upper = both.map.results
        split = lower + (upper - lower).ceildiv(step) // factor * (factor * step)
        starts = [split] if loop.trip_count else [split, lower]  # a loop that doesn't run has its split further down
        rest.set_bounds(composition.compose(both.with_results(starts)), rest.upper)
        loop.set_bounds(loop.lower, composition.compose(both.with_results([split])))
    loop.step = step * factor

    def counter(builder: Builder, trip: int) -> Value:
        shifted = BoundMap.of([AffineDim(0) + trip * step], [loop.induction_variable])
        return builder.value(affine.Apply(shifted.operands, map=shifted.map))

    return counter


def _is_jammed(op: Op, outer: scf.For) -> bool:
    """An inner loop whose bounds differ between the trips is copied like any other op."""
    return isinstance(op, scf.For) and not any(map(outer.body.defines, op.operands[:3]))


def _jam(outer: scf.For, block: Block, copies: Sequence[dict[Value, Value]], counter: Counter) -> None:
    """`copies` has, for each further trip, its own version of each value."""
    rewriter, variable = Rewriter(), outer.induction_variable

    def enter(trip: int, users: Sequence[Op]) -> dict[Value, Value]:
        if any(variable in inner.operands for op in users for inner in op.walk()):
            copies[trip][variable] = counter(rewriter, trip + 1)
        return copies[trip]

    def versions(op: Op, values: Sequence[Value]) -> list[Value]:
        rewriter.start_at(op)
        mappings = [enter(trip, [op] * (variable in values)) for trip in range(len(copies))]
        return [mapping.get(value, value) for mapping in mappings for value in values]

    for is_jammed, group in groupby(block.ops[:-1], lambda op: _is_jammed(op, outer)):
        run = list(group)
        if not is_jammed:
            rewriter.move_to(block, run[-1].next)
            for trip in range(len(copies)):
                mapping = enter(trip, run)
                for op in run:
                    rewriter.add(op.clone(mapping))
            continue
        for inner in run:
            assert isinstance(inner, scf.For)
            count = len(inner.results)
            inner = with_carried(rewriter, inner, versions(inner, inner.inits))
            for trip, mapping in enumerate(copies, start=1):
                for values in (inner.carried, inner.results):
                    mapping.update(zip(values[:count], values[trip * count :], strict=False))
            _jam(outer, inner.body.entry, copies, counter)
            yielded = inner.terminator.operands[:count]
            rewriter.set_operands(inner.terminator, [*yielded, *versions(inner.terminator, yielded)])


def _check_independent(loop: scf.For) -> None:
    """Where one of two accesses to a buffer writes, both must have the counter in the same subscript."""
    if loop.results:
        raise loop.error("can't be jammed, since each trip goes on from the values of the one before")
    aliasing, bounds, accesses = aliasing_around(loop), Bounds(), []
    for op in loop.body.walk():
        if (effects := op.effects()) is None or op.has(Convergent) or any(not value for _, value in effects):
            raise op.error("may have effects whose order matters, so the loop around it can't be jammed")
        accesses += [(op, effect, value) for effect, value in effects if value and effect != "allocate"]
    shared = [it for it in accesses if not (is_allocation(it[2]) and loop.body.defines(it[2]))]
    for (first, one, here), (second, other, there) in combinations_with_replacement(shared, 2):
        if {one, other} != {"read"} and aliasing.may_share_buffer(here, there):
            is_apart = here is there and not loop.body.defines(here) and _own_element(loop, first, second, bounds)
            if not is_apart:
                error = second.error("may touch what another trip does, so the loop around it can't be jammed")
                raise error.note(first.location, "the other access; `llvm.noalias` says that an argument is distinct")


def _own_element(loop: scf.For, first: Op, second: Op, bounds: Bounds) -> bool:
    if not (isinstance(first, memref.Load | memref.Store) and isinstance(second, memref.Load | memref.Store)):
        return False
    counter = bounds[loop.induction_variable]
    pairs = zip(first.indices, second.indices, strict=True)
    return any(bounds[one] == bounds[other] and not (bounds[one] - counter).terms for one, other in pairs)
