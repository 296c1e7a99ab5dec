"""Compiles the linalg ops of each public function to kernels for an NVIDIA GPU, with f16 matmuls on tensor cores.

    func.func @matmul(%a: memref<256x64xf16>, %b: memref<64x256xf16>, %c: memref<256x256xf32>) {
      linalg.matmul ins(%a, %b : ...) outs(%c : ...)

becomes

    func.func @matmul(%a: memref<256x64xf16>, %b: memref<64x256xf16>, %c: memref<256x256xf32>) {
      gpu.launch_func @matmul_0::@matmul_0 blocks in (%c2, %c2, %c1) threads in (%c128, %c1, %c1) args(%a, %b, %c)
    }
    gpu.module @matmul_0 {
      llvm.func @matmul_0(%a: !llvm.ptr, %b: !llvm.ptr, %c: !llvm.ptr) attributes {nvvm.kernel, ...} {
        %sum = nvvm.wmma.mma ...

`pyopt-translate --mlir-to-ptx` and `pyopt-run --device cuda` take the result.

This flag stands for a list of passes, which `--dump-pass-pipeline` prints. `--convert-matmul-to-wmma` says which
products go to tensor cores, and may round differently there. Its options have the prefix `mma-` here. All other ops
go through `--linalg-to-kernels-pipeline`, which has the other options.
"""

from typing import Annotated

from pyopt.passes import convert_matmul_to_wmma as wmma
from pyopt.passes.generate_kernels import KeepOrder
from pyopt.passes.linalg_to_kernels_pipeline import linalg_to_kernels_pipeline
from pyopt.rewrite.composites import Stage, define_pipeline, stage
from pyopt.transforms.tile_options import (
    InvocationTile,
    Promote,
    ReductionTile,
    Schedule,
    ScheduledKernels,
    WorkgroupTile,
)

_MOST_THREADS = 1024
_MOST_BUFFERS = 64  # with their descriptors, these stay within the 4 KB that a kernel's parameters may take


@define_pipeline
def linalg_to_nvvm_pipeline(
    *,
    tensor_cores: Annotated[bool, "Use WMMA for f16 matmuls. It needs sm_70 or newer."] = True,
    mma_tile: wmma.Tile = wmma.DEFAULT.tile,
    mma_warp_tile: wmma.WarpTile = wmma.DEFAULT.warp_tile,
    mma_buffers: wmma.Buffers = wmma.DEFAULT.buffers,
    mma_padding: wmma.Padding = wmma.DEFAULT.padding,
    keep_order: KeepOrder = False,
    workgroup_tile: WorkgroupTile = (),
    invocation_tile: InvocationTile = (),
    promote: Promote = False,
    reduction_tile: ReductionTile = 16,
    schedule: Schedule = "",
    kernel: ScheduledKernels = (),
) -> list[Stage]:
    stages = [
        *linalg_to_kernels_pipeline(
            keep_order=keep_order,
            most_invocations=_MOST_THREADS,
            most_buffers=_MOST_BUFFERS,
            workgroup_tile=workgroup_tile,
            invocation_tile=invocation_tile,
            promote=promote,
            reduction_tile=reduction_tile,
            schedule=schedule,
            kernel=kernel,
        ),
        stage("lower-affine"),
        stage("convert-scf-to-cf"),
        stage("convert-gpu-to-nvvm", complete=True, bare_ptr_where_static=True),
    ]
    if tensor_cores:
        tiling = {"tile": mma_tile, "warp_tile": mma_warp_tile, "buffers": mma_buffers, "padding": mma_padding}
        names = [name for name, _ in stages]
        stages.insert(names.index("generate-kernels"), stage("convert-matmul-to-wmma", **tiling))
        if (fusion := stages[at := names.index("fuse-into-kernels")])[1]["apart"] == "nothing":
            stages[at] = fusion[0], {**fusion[1], "apart": "half-matmuls"}
    return stages
