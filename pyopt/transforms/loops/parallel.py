"""Tiles an `scf.parallel`."""

from collections.abc import Sequence

from pyopt.dialects import affine, arith, scf
from pyopt.dialects.scf.trips import count_trips
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.graph import Value
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.distribution import emit_guard


def tile_parallel(op: scf.Parallel, sizes: Sequence[int], guard: bool = False) -> None:
    """Replaces a loop without reductions by one over tiles, around one over a tile. Missing sizes are 1.

    The inner loop ends early in a partial tile or, with a `guard`, keeps its bounds and skips the body.
    """
    rewriter, rank = Rewriter(op), len(op.step)
    sizes = [*sizes, *[1] * rank][:rank]
    zero, factors = rewriter.constant(0), [rewriter.constant(size) for size in sizes]
    strides = [rewriter.value(arith.MulI(step, factor)) for step, factor in zip(op.step, factors, strict=True)]
    outer = rewriter.add(scf.Parallel.build(op.lower, op.upper, strides))
    rewriter.move_to(outer.body.entry, outer.terminator)
    trips = map(count_trips, op.lower, op.upper, op.step)
    partial = [axis for axis, count in enumerate(trips) if count is None or count % sizes[axis]]
    extents, (stride, end, start) = list(strides), affine_dims(3)
    for axis in () if guard else partial:
        operands = [strides[axis], op.upper[axis], outer.induction_variables[axis]]
        extents[axis] = rewriter.value(affine.Min(operands, map=AffineMap.of(3, 0, [stride, end - start])))
    inner = rewriter.add(scf.Parallel.build([zero] * rank, extents, op.step))
    rewriter.move_to(inner.body.entry, inner.terminator)
    pairs = zip(inner.induction_variables, outer.induction_variables, strict=True)
    counters: list[Value] = [rewriter.value(arith.AddI(*pair)) for pair in pairs]
    if guard and partial:
        tests = (arith.CmpI(counters[axis], op.upper[axis], predicate="slt") for axis in partial)
        then = emit_guard(rewriter, map(rewriter.value, tests))
        rewriter.move_to(then, then.terminator)
    rewriter.inline_body(op.body.entry, counters)
    rewriter.erase(op)
