"""Replaces each loop that runs at most once by its body, under an `scf.if` if it may not run at all.

In a kernel with `known_block_size = array<i32: 64, 1, 1>`,

    scf.for %i = %thread_id_x to %c50 step %block_dim_x {
      memref.store %zero, %out[%i] : memref<50xf32>
    }

becomes

    %runs = arith.cmpi slt, %thread_id_x, %c50 : index
    scf.if %runs {
      memref.store %zero, %out[%thread_id_x] : memref<50xf32>
    }

That is what a cyclic distribution comes to when there are enough processors. Ids and sizes of the grid that
can have only one value become constants. Loops that carry values stay as they are.
"""

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, gpu, scf
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="RemoveSingleIterationLoopsPass")
def remove_single_iteration_loops(function: FunctionLike) -> None:
    bounds = Bounds.of(function)
    for query in function.walk(gpu.GridQuery):
        if (number := bounds[query.result].number) is not None:
            rewriter = Rewriter(query)
            rewriter.replace(query, rewriter.constant(number))
    # Inner loops go first, while the loops around them still bound their induction variables.
    for loop in reversed(function.walk(scf.For)):
        _remove_if_single(loop, bounds)


def _remove_if_single(loop: scf.For, bounds: Bounds) -> None:
    lower, upper, step = bounds[loop.lower], bounds[loop.upper], bounds[loop.step]
    if loop.results or loop.unsigned or not upper.is_at_most(lower + step):
        return
    rewriter = Rewriter(loop)
    if not (lower + 1).is_at_most(upper):
        runs = rewriter.value(arith.CmpI(loop.lower, loop.upper, predicate="slt"))
        then = rewriter.add(scf.If.build(runs)).then.entry
        rewriter.move_to(then, then.terminator)
    rewriter.inline_body(loop.body.entry, [loop.lower])
    rewriter.erase(loop)
