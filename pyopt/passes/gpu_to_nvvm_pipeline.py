"""Compiles hand-written kernels, in launches or in gpu.modules, for an NVIDIA GPU.

    gpu.launch blocks(...) in (...) threads(...) in (...) { ... vector.contract ... }

becomes

    gpu.launch_func @f_kernel::@f_kernel blocks in (...) threads in (...) args(...)
    gpu.module @f_kernel { llvm.func @f_kernel(...) attributes {nvvm.kernel} { ... nvvm.wmma.mma ... } }

`pyopt-translate --mlir-to-ptx` and `pyopt-run --device cuda` take the result. A memref is passed as the members of its
descriptor. This flag stands for a list of passes, which `--dump-pass-pipeline` prints.
"""

from typing import Annotated

from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def gpu_to_nvvm_pipeline(
    *,
    tensor_cores: Annotated[bool, "Use WMMA for contractions of matrices. It needs sm_70 or newer."] = True,
    has_redux: Annotated[bool, "Reduce integers with redux.sync. It needs sm_80 or newer."] = False,
) -> list[Stage]:
    return [
        *[stage("fold-memref-alias-ops"), stage("convert-vector-to-gpu", for_nvvm=True)] * tensor_cores,
        stage("gpu-launch-sink-index-computations"),
        stage("gpu-kernel-outlining"),
        stage("lower-vector-products"),
        stage("unroll-vectors", moves=True),
        stage("lower-vector-transfers"),
        stage("canonicalize"),
        stage("lower-affine"),
        stage("convert-scf-to-cf"),
        stage("convert-gpu-to-nvvm", complete=True, has_redux=has_redux),
    ]
