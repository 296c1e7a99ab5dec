"""Lowers tensors, linalg, loops and vectors to the llvm dialect, for the host.

    func.func @double(%t: tensor<?xf32>) -> tensor<?xf32> {
      %0 = arith.addf %t, %t : tensor<?xf32>

becomes

    llvm.func @double(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64)
        -> !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> {
      %buffer = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
      ...

`pyopt-run --device cpu`, `pyopt-translate --mlir-to-llvmir` and mlir-runner take the result. A tensor is passed as a
contiguous memref, which the function may overwrite. Arithmetic keeps its order, and nothing is tiled.

This flag stands for a list of passes, which `--dump-pass-pipeline` prints.
"""

from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def lower_to_llvm_pipeline() -> list[Stage]:
    return [
        stage("upgrade"),
        stage("record-signatures"),
        stage("canonicalize"),
        stage(
            "one-shot-bufferize",
            bufferize_function_boundaries=True,
            function_boundary_type_conversion="identity-layout-map",
            allow_return_allocs_from_loops=True,
        ),
        stage("canonicalize"),
        stage("iree-linalg-ext-to-loops"),
        stage("convert-linalg-to-loops"),
        stage("expand-strided-metadata"),
        stage("lower-affine"),
        stage("convert-math-to-funcs", min_width_of_fpowi_exponent=33),
        stage("convert-math-to-llvm"),
        stage("convert-math-to-libm"),
        stage("convert-scf-to-cf"),
        stage("convert-to-llvm"),
        stage("reconcile-unrealized-casts"),
    ]
