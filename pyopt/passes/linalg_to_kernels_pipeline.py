"""Compiles the linalg ops of each public function to GPU kernels, which that function then launches.

    func.func @matmul(%a: memref<128x32xf32>, %b: memref<32x128xf32>, %c: memref<128x128xf32>) {
      linalg.matmul ins(%a, %b : ...) outs(%c : ...)

becomes

    func.func @matmul(%a: memref<128x32xf32>, %b: memref<32x128xf32>, %c: memref<128x128xf32>) {
      gpu.launch_func @matmul_0::@matmul_0 blocks in (%c2, %c2, %c1) threads in (%c8, %c8, %c1) args(%a, %b, %c)
    }
    gpu.module @matmul_0 { ... }

A kernel holds arithmetic, `scf.for` and `scf.if`, loads and stores on whole buffers, vectors of up to 4 lanes, ids
and barriers. Each result is computed by the same ops in the same order as before, so it keeps every bit.

This flag stands for a list of passes, which `--dump-pass-pipeline` prints. The program runs, and gives the same
results, after each of them. `--outline-dispatches` says what input they take, and `--tile-to-workgroups` what the
options mean.
"""

from pyopt.passes.tile_to_workgroups import InvocationTile, Promote, ReductionTile, TallTiles, WorkgroupTile
from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def linalg_to_kernels_pipeline(
    *,
    workgroup_tile: WorkgroupTile = (),
    invocation_tile: InvocationTile = (),
    promote: Promote = False,
    reduction_tile: ReductionTile = 16,
    tall_tiles: TallTiles = False,
) -> list[Stage]:
    return [
        stage("upgrade"),
        stage("inline"),
        stage("cse"),
        stage("outline-dispatches"),
        stage(
            "tile-to-workgroups",
            workgroup_tile=workgroup_tile,
            invocation_tile=invocation_tile,
            promote=promote,
            reduction_tile=reduction_tile,
            tall_tiles=tall_tiles,
        ),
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
        stage("cse"),
    ]
