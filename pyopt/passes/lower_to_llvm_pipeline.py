"""Lowers tensors, linalg, loops and vectors to the llvm dialect, for the host.

    func.func @double(%t: tensor<?xf32>) -> tensor<?xf32> {
      %0 = arith.addf %t, %t : tensor<?xf32>

becomes

    llvm.func @double(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64)
        -> !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> {
      %buffer = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
      ...

`pyopt-run --device cpu`, `pyopt-translate --mlir-to-llvmir` and mlir-runner take the result. A tensor is passed as a
contiguous memref, which the function may overwrite. The buffers of tensors are freed, except where the program
takes them over. Operands whose dynamic sizes don't fit a linalg op abort the program. Nothing is tiled, and
arithmetic keeps its order, except in a `vector.contract`.

This flag stands for a list of passes, which `--dump-pass-pipeline` prints.
"""

from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def lower_to_llvm_pipeline() -> list[Stage]:
    return [stage("upgrade"), stage("record-signatures"), *_to_buffers(), *_to_loops(), *_to_llvm()]


def _to_buffers() -> list[Stage]:
    return [
        stage("decompose-linalg-ops"),
        stage("convert-elementwise-to-linalg"),
        stage("assert-linalg-sizes"),  # before any rewrite takes it for granted that they fit
        stage("expand-realloc"),
        stage("mark-manual-deallocation"),
        stage("canonicalize"),
        stage("lower-vector-mask"),
        stage(
            "one-shot-bufferize",
            bufferize_function_boundaries=True,
            function_boundary_type_conversion="identity-layout-map",
            allow_return_allocs_from_loops=True,
        ),
        stage("buffer-deallocation-pipeline"),
        stage("convert-bufferization-to-memref"),
    ]


def _to_loops() -> list[Stage]:
    return [
        stage("iree-linalg-ext-to-loops"),
        stage("convert-linalg-to-loops"),
        stage("convert-vector-to-scf"),
        stage("expand-strided-metadata"),
        stage("lower-affine"),
    ]


def _to_llvm() -> list[Stage]:
    """LLVM's intrinsics get the first pick of math. The calls that replace the rest take vectors apart."""
    return [
        stage("convert-math-to-funcs", min_width_of_fpowi_exponent=33),
        stage("convert-math-to-llvm"),
        stage("convert-math-to-libm"),
        stage("convert-scf-to-cf"),
        stage("convert-vector-to-llvm"),
        stage("convert-to-llvm"),
        stage("arith-expand", include_f8e8m0=True, include_f4e2m1=True),  # only what LLVM has no op for is left
        stage("convert-arith-to-llvm"),
        stage("reconcile-unrealized-casts"),
    ]
