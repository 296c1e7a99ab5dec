"""Compiles the linalg ops of each public function to GPU kernels, which that function then launches.

    func.func @layer(%x: tensor<4x32xf32>) -> tensor<4x64xf32> {
      %product = linalg.matmul ins(%x, %weights : ...) outs(%zeros : ...) -> tensor<4x64xf32>
      %y = linalg.generic ... ins(%product, %bias : ...)

becomes

    func.func @layer(%x: tensor<4x32xf32>) -> tensor<4x64xf32> {
      gpu.launch_func @layer_0::@layer_0 blocks in (%c2, %c1, %c1) threads in (%c32, %c1, %c1) args(...)
    }
    gpu.module @layer_0 { ... }

It takes tensors and memrefs, static and dynamic. A kernel holds arithmetic, `scf.for` and `scf.if`, loads and stores on
whole buffers, vectors of up to 4 lanes, ids, barriers and group reductions. Sums and products of floats along a row may
be regrouped, unless `keep-order` is set. All else gives the same bits as before.

`--generate-kernels` picks the tiles. If a tile or `promote` is given, static ops on memrefs and static contractions go
through `--tile-to-workgroups` and the passes after it instead, each in a kernel of its own. With a `schedule`, a
transform script compiles the chosen kernels: see `--schedule-kernels`.

This flag stands for a list of passes, which `--dump-pass-pipeline` prints. The program runs after each of them.
"""

from pyopt.passes.fuse_into_kernels import MOST_BUFFERS, MostBuffers
from pyopt.passes.generate_kernels import DEFAULT, Cpu, KeepOrder, MostInvocations, SubgroupOps, SubgroupSize
from pyopt.rewrite.composites import Stage, define_pipeline, stage
from pyopt.transforms.tile_options import (
    InvocationTile,
    Promote,
    ReductionTile,
    Schedule,
    ScheduledKernels,
    TallTiles,
    WorkgroupTile,
)


@define_pipeline
def linalg_to_kernels_pipeline(
    *,
    keep_order: KeepOrder = False,
    cpu: Cpu = DEFAULT.is_cpu,
    subgroup_size: SubgroupSize = DEFAULT.subgroup_size,
    subgroup_ops: SubgroupOps = False,
    most_invocations: MostInvocations = DEFAULT.most_invocations,
    most_buffers: MostBuffers = MOST_BUFFERS,
    workgroup_tile: WorkgroupTile = (),
    invocation_tile: InvocationTile = (),
    promote: Promote = False,
    reduction_tile: ReductionTile = 16,
    tall_tiles: TallTiles = False,
    schedule: Schedule = "",
    kernel: ScheduledKernels = (),
) -> list[Stage]:
    has_tiles = bool(workgroup_tile or invocation_tile or promote or tall_tiles)
    hardware = {"cpu": cpu, "subgroup_size": subgroup_size, "most_invocations": most_invocations}
    tiles = {"workgroup_tile": workgroup_tile, "invocation_tile": invocation_tile, "tall_tiles": tall_tiles}
    tiling = stage("tile-to-workgroups", promote=promote, reduction_tile=reduction_tile, **tiles)
    return [
        stage("upgrade"),
        stage("inline"),
        stage("convert-elementwise-to-linalg"),
        stage("decompose-linalg-ops"),
        stage("fold-constant-tensors", transpose=not cpu),  # a CPU prefetches weights whose rows run along the sum
        stage("assert-linalg-sizes"),
        stage("cse"),
        stage("split-long-reductions", keep_order=keep_order),
        stage("fuse-into-kernels", most_buffers=most_buffers, apart="contractions" if has_tiles else "nothing"),
        stage("outline-dispatches"),
        stage("merge-equal-kernels"),
        *([stage("schedule-kernels", schedule=schedule, kernel=kernel)] if schedule or kernel else []),
        stage(
            "generate-kernels", keep_order=keep_order, leave_static_ops=has_tiles, subgroup_ops=subgroup_ops, **hardware
        ),
        *([tiling, *_AFTER_TILING] if has_tiles else []),
        stage("lower-kernel-assertions"),
        stage("cse"),
    ]


_AFTER_TILING = [
    stage("tile-to-invocations"),
    stage("vectorize-tiles"),
    stage("iree-codegen-convert-to-gpu", any_size=True),
    stage("configure-launches"),
    stage("unroll-vectors"),
    stage("loop-invariant-code-motion"),
    stage("cse"),
    stage("hoist-redundant-transfers"),
    stage("iree-codegen-canonicalize-scf-for"),
    stage("lower-vector-transfers"),
    stage("remove-single-iteration-loops"),
    stage("fold-memref-alias-ops"),
    stage("canonicalize"),
    stage("loop-invariant-code-motion"),
]
