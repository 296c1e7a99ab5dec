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
go through `--linalg-to-kernels-pipeline`, which has the other options, and keep the order of their arithmetic.
"""

from typing import Annotated

from pyopt.passes import convert_matmul_to_wmma as wmma
from pyopt.passes.linalg_to_kernels_pipeline import linalg_to_kernels_pipeline
from pyopt.passes.tile_to_workgroups import InvocationTile, Promote, ReductionTile, WorkgroupTile
from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def linalg_to_nvvm_pipeline(
    *,
    tensor_cores: Annotated[bool, "Use WMMA for f16 matmuls. It needs sm_70 or newer."] = True,
    mma_tile: wmma.Tile = wmma.DEFAULT.tile,
    mma_warp_tile: wmma.WarpTile = wmma.DEFAULT.warp_tile,
    mma_buffers: wmma.Buffers = wmma.DEFAULT.buffers,
    mma_padding: wmma.Padding = wmma.DEFAULT.padding,
    workgroup_tile: WorkgroupTile = (),
    invocation_tile: InvocationTile = (),
    promote: Promote = False,
    reduction_tile: ReductionTile = 16,
) -> list[Stage]:
    stages = [
        *linalg_to_kernels_pipeline(
            workgroup_tile=workgroup_tile,
            invocation_tile=invocation_tile,
            promote=promote,
            reduction_tile=reduction_tile,
        ),
        stage("lower-affine"),
        stage("convert-scf-to-cf"),
        stage("convert-gpu-to-nvvm", complete=True, use_bare_ptr_memref_call_conv=True),
    ]
    if tensor_cores:
        tiling = {"tile": mma_tile, "warp_tile": mma_warp_tile, "buffers": mma_buffers, "padding": mma_padding}
        stages.insert(stages.index(stage("outline-dispatches")) + 1, stage("convert-matmul-to-wmma", **tiling))
    return stages
