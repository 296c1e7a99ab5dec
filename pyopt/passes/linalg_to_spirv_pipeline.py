"""Compiles the linalg ops of each public function to SPIR-V modules for Vulkan, which that function launches.

It is `--linalg-to-kernels-pipeline`, with the same options, and then the conversion of each `gpu.module` to a
`spirv.module` beside it. `--dump-pass-pipeline` prints the passes.

`tall-tiles` is on because it pays on lavapipe, where loads cost the most. A GPU may lack the registers for its
256 sums: try `tall-tiles=false` there.
"""

from pyopt.passes.tile_to_workgroups import InvocationTile, Promote, ReductionTile, TallTiles, WorkgroupTile
from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def linalg_to_spirv_pipeline(
    *,
    workgroup_tile: WorkgroupTile = (),
    invocation_tile: InvocationTile = (),
    promote: Promote = False,
    reduction_tile: ReductionTile = 16,
    tall_tiles: TallTiles = True,
) -> list[Stage]:
    return [
        stage(
            "linalg-to-kernels-pipeline",
            workgroup_tile=workgroup_tile,
            invocation_tile=invocation_tile,
            promote=promote,
            reduction_tile=reduction_tile,
            tall_tiles=tall_tiles,
        ),
        stage("lower-affine"),
        stage("unroll-long-loops"),
        stage("cse"),
        stage("convert-gpu-to-spirv", push_constants=True),
        stage("spirv-lower-abi-attrs"),
        stage("spirv-update-vce"),
    ]
