"""Picks tile sizes for the op of each kernel, and shares its tiles out among workgroups.

    linalg.matmul ins(%a, %b : memref<128x32xf32>, memref<32x128xf32>) outs(%c : memref<128x128xf32>)

becomes, with 2 by 2 workgroups of 8 by 8 invocations recorded on the kernel,

    scf.for %i = %block_id_y_times_64 to %c128 step %grid_dim_y_times_64 {
      scf.for %j = %block_id_x_times_64 to %c128 step %grid_dim_x_times_64 {
        linalg.matmul {__internal_linalg_transform__ = "workgroup", pyopt.invocation_tile = array<i64: 8, 8, 0>, ...}
            ins(%rows, %columns : memref<64x32xf32, ...>, memref<32x64xf32, ...>) outs(%part : memref<64x64xf32, ...>)

Up to three parallel loops are shared out: the innermost, and the longest of the others. The options' sizes go
with the last of these, and a loop without one gets 1. By default an invocation takes 8 by 8 results of a
contraction, or 8 by 16 from 256 columns on, and 4 of another op that can be vectorised. A workgroup then has up
to 64 invocations. With `tall-tiles` it takes 16 by 16, where both sides are multiples of 16 from 256 on.

With `promote`, a workgroup copies the inputs that its invocations share to workgroup memory, for one tile of the
outermost reduction loop at a time. That tile shrinks until the copies fit. If they never do, there are none.

A kernel stays within what every Vulkan device allows: 128 invocations, and 16 KB of workgroup memory. Each
element accumulates in its old order. Kernels that are already distributed, or hold several ops, stay as they are.
"""

import math
from collections.abc import Sequence

from pyopt.dialects import gpu, linalg, linalg_ext
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.tiling import Tileable
from pyopt.passes.tile_to_workgroups.plans import Plan, plan_promotion, plan_tiles
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.linalg_loops import outer_parallel_loops
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.markers import INVOCATION_LOOPS, INVOCATION_TILE
from pyopt.transforms.tile_options import InvocationTile, Promote, ReductionTile, TallTiles, WorkgroupTile
from pyopt.transforms.tiling.grid import tile_for_workgroups
from pyopt.transforms.tiling.promotion import promote as promote_operands
from pyopt.transforms.vectorization import MOST_LANES


@define_pass(title="TileToWorkgroupsPass")
def tile_to_workgroups(
    kernel: gpu.Func,
    *,
    workgroup_tile: WorkgroupTile = (),
    invocation_tile: InvocationTile = (),
    promote: Promote = False,
    reduction_tile: ReductionTile = 16,
    tall_tiles: TallTiles = False,
) -> None:
    _check_sizes(workgroup_tile, invocation_tile, reduction_tile)
    ops = kernel.walk(Tileable)
    if not kernel.is_kernel or len(ops) != 1 or launch.workgroup_size(kernel) or launch.uses_workgroup_ids(kernel):
        return
    (op,) = ops
    if not isinstance(op, linalg.Structured | linalg_ext.Reverse):
        raise op.error("has no default tile sizes; use --tile")
    plan = plan_tiles(op, workgroup_tile, invocation_tile, tall_tiles)
    promoted = plan_promotion(op, plan, reduction_tile) if promote and isinstance(op, linalg.Structured) else []
    if plan.loops and not _is_mapped_point_by_point(op, plan):
        Rewriter().set_attribute(op, INVOCATION_TILE, DenseArrayAttr(tuple(plan.invocation_tile)))
        Rewriter().set_attribute(op, INVOCATION_LOOPS, DenseArrayAttr(tuple(plan.loops)))
    launch.set_workgroup_size(kernel, plan.workgroup_size)
    tiled = tile_for_workgroups(kernel, {op: plan.workgroup_tile})[op].op
    assert isinstance(tiled, Tileable)
    promote_operands(tiled, promoted)
    apply_greedily(kernel)


def _check_sizes(workgroup_tile: Sequence[int], invocation_tile: Sequence[int], reduction_tile: int) -> None:
    if min(*workgroup_tile, *invocation_tile, reduction_tile, 1) < 1:
        raise UsageError("the tile sizes of pass 'tile-to-workgroups' must be positive")
    if max(len(workgroup_tile), len(invocation_tile)) > launch.DIMENSIONS:
        raise UsageError("a tile of pass 'tile-to-workgroups' has at most three sizes, one for each axis of the grid")
    if math.prod(invocation_tile) > MOST_LANES:
        raise UsageError(f"an invocation's tile can hold at most {MOST_LANES} results")


def _is_mapped_point_by_point(op: Tileable, plan: Plan) -> bool:
    """Whether the plan is just what `--iree-codegen-convert-to-gpu` does with a tile."""
    return plan.loops == outer_parallel_loops(op)[: launch.DIMENSIONS] and max(plan.invocation_tile) <= 1
