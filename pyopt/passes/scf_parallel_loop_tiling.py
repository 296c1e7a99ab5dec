"""Tiles each innermost `scf.parallel` that has no reductions.

With `parallel-loop-tile-sizes=4`,

    scf.parallel (%i) = (%c0) to (%n) step (%c1) { ... }

becomes

    scf.parallel (%tile) = (%c0) to (%n) step (%four_steps) {
      %size = affine.min affine_map<(d0, d1, d2) -> (d0, d1 - d2)>(%four_steps, %n, %tile)
      scf.parallel (%j) = (%c0) to (%size) step (%c1) {
        %i = arith.addi %j, %tile : index
        ...
"""

from typing import Annotated

from pyopt.dialects import scf
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.loops.parallel import tile_parallel


@define_pass(title="SCFParallelLoopTiling", parallel=True)
def scf_parallel_loop_tiling(
    root: Op,
    *,
    parallel_loop_tile_sizes: Annotated[tuple[int, ...], "The trips of a tile in each dimension; by default 1."] = (),
    no_min_max_bounds: Annotated[bool, "Give all tiles the same bounds, and guard the body instead."] = False,
) -> None:
    if not all(0 < size < 2**31 for size in parallel_loop_tile_sizes):
        raise UsageError("option 'parallel-loop-tile-sizes' takes sizes from 1 to 2147483647")
    for loop in [it for it in root.walk(scf.Parallel) if len(it.walk(scf.Parallel)) == 1 and not it.results]:
        tile_parallel(loop, parallel_loop_tile_sizes, no_min_max_bounds)
