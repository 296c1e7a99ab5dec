"""Turns each nest of `scf.parallel` loops that have a `mapping` into a `gpu.launch`.

    scf.parallel (%i) = (%lower) to (%upper) step (%step) {
      ...
    } {mapping = [#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>]}

becomes

    %trips = affine.apply affine_map<(d0)[s0, s1] -> ((d0 - s0) ceildiv s1)>(%upper)[%lower, %step]
    gpu.launch blocks(%x, %y, %z) in (%sx = %trips, %sy = %c1, %sz = %c1) threads(...) in (...) {
      %i = affine.apply affine_map<(d0)[s0, s1] -> (d0 * s0 + s1)>(%x)[%step, %lower]
      ...

`--gpu-map-parallel-loops` adds mappings. Sequential dimensions become `scf.for`. An inner loop whose end varies gets
as many threads as it can ever have trips, and a guard. A reduction over all threads becomes a `gpu.all_reduce`, which
combines in another order. A nest that can't be converted stays, and `--explain` says why.

A launch that may be empty stands under an `scf.if`. A reduction keeps its initial value, and only the first thread does
what follows it. `exact=false` leaves out those three, as mlir-opt does.
"""

from typing import Annotated

from pyopt.dialects import gpu, scf
from pyopt.ir.operation import Op
from pyopt.passes.convert_parallel_loops_to_gpu.launching import launch_nest
from pyopt.passes.convert_parallel_loops_to_gpu.nests import nest_of
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.conversion.refusals import Attempt, explain
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertParallelLoopToGpuPass", parallel=True, reorders=True)
def convert_parallel_loops_to_gpu(
    op: Op, *, exact: Annotated[bool, "Keep empty loops empty, and reductions right."] = True
) -> None:
    for loop in filter(_is_outermost, op.walk(scf.Parallel)):
        try:
            nest = nest_of(loop)
        except Refused as reason:
            explain(loop, [Attempt("launch", str(reason))])
        else:
            launch_nest(nest, exact)


def _is_outermost(loop: scf.Parallel) -> bool:
    is_nested = any(isinstance(outer, scf.Parallel | gpu.Launch | gpu.Module) for outer in loop.ancestors())
    return loop.parent is not None and gpu.MAPPING in loop.attributes and not is_nested
