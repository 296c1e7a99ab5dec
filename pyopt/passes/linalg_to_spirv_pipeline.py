"""Compiles the linalg ops of each public function to SPIR-V modules for Vulkan, which that function launches.

It is `--linalg-to-kernels-pipeline`, with the same options, and then the conversion of each `gpu.module` to a
`spirv.module` beside it. `--dump-pass-pipeline` prints the passes.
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
def linalg_to_spirv_pipeline(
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
    return [
        stage("linalg-to-kernels-pipeline", **locals()),
        stage("lower-affine"),
        stage("unroll-long-loops"),
        stage("cse"),
        stage("convert-gpu-to-spirv", push_constants=True),
        stage("spirv-lower-abi-attrs"),
        stage("spirv-update-vce"),
    ]
