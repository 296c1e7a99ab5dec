"""Compiles hand-written kernels, in launches or in gpu.modules, to SPIR-V modules.

    gpu.launch blocks(...) in (...) threads(...) in (...) { ... }

becomes

    gpu.launch_func @f_kernel::@f_kernel blocks in (...) threads in (...) args(...)
    spirv.module @__spv__f_kernel Logical GLSL450 requires #spirv.vce<...> { ... }
    gpu.module @f_kernel { ... }

`pyopt-translate --serialize-spirv` and `pyopt-run --device vulkan` take the result. For Vulkan, the size of a block
must be constant, and scalars are push constants. This flag stands for a list of passes, which `--dump-pass-pipeline`
prints.
"""

from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def gpu_to_spirv_pipeline() -> list[Stage]:
    return [
        stage("canonicalize"),  # outlining records the size of a block only if it is a constant
        stage("gpu-launch-sink-index-computations"),
        stage("gpu-kernel-outlining"),
        stage("inline"),
        stage("lower-kernel-assertions"),
        stage("lower-vector-products"),
        stage("unroll-vectors", moves=True),
        stage("lower-vector-transfers"),
        stage("fold-memref-alias-ops"),
        stage("canonicalize"),
        stage("lower-affine"),
        stage("unroll-long-loops"),
        stage("cse"),
        stage("convert-gpu-to-spirv", push_constants=True),
        stage("spirv-lower-abi-attrs"),
        stage("spirv-update-vce"),
    ]
