"""Lowers all that a `gpu.module` holds to a `spirv.module`, for Vulkan or OpenCL."""

from pyopt.conversions.spirv import arith, func, index, memref, scf, ub
from pyopt.conversions.spirv.abi import ENTRY_POINT_ABI, lowered_name
from pyopt.conversions.spirv.kernels import functions, grid, matrices, printing, reductions
from pyopt.conversions.spirv.kernels.types import KernelTypes, assign_storage_classes, index_type_for
from pyopt.conversions.spirv.kernels.vector_buffers import declare_vector_buffers
from pyopt.conversions.spirv.math import math_patterns
from pyopt.conversions.spirv.target import spirv_target
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.conversions.spirv.vectors import vector_patterns
from pyopt.conversions.spirv.vulkan import environment_of
from pyopt.dialects import gpu, spirv
from pyopt.ir.builder import Builder
from pyopt.ir.effects import is_dead
from pyopt.ir.types import i64
from pyopt.rewrite.conversion import apply_full_conversion
from pyopt.rewrite.rewriter import Rewriter

_TOPICS = (functions, grid, matrices, printing, reductions, arith, index, memref, ub)


def lower_gpu_module(source: gpu.Module, options: TypeOptions, push_constants: bool) -> spirv.Module:
    """Puts the new module in front of `source`, which stays as it is."""
    module = spirv.Module(
        sym_name=lowered_name(source), addressing_model="Logical", memory_model="GLSL450", body=source.body.clone()
    )
    module.set_attribute("spirv.target_env", spirv.stated_target_env(source))
    Rewriter(source).add(module)
    env = environment_of(source)
    is_opencl = env.allows("Kernel")
    reductions.expand_all_reduces(module, only_regions=is_opencl or not options.exact)
    assign_storage_classes(module, "opencl" if is_opencl else "vulkan")
    if options.exact:
        options = options._replace(wide_index=index_type_for(module, env, options.wide_index) is i64)
    if is_opencl:
        module.addressing_model, module.memory_model = "Physical64" if options.wide_index else "Physical32", "OpenCL"
    elif options.exact:
        declare_vector_buffers(module)
    patterns = [pattern for topic in _TOPICS for pattern in topic.PATTERNS]
    patterns += [func.leave, *scf.patterns(), *math_patterns(options.exact), *vector_patterns(options.exact)]
    apply_full_conversion(module, spirv_target(env), patterns, KernelTypes(env, options, push_constants))
    if options.exact:
        _erase_unused_values(module)
        if is_opencl:
            _forbid_contraction(module)
    return module


def _erase_unused_values(module: spirv.Module) -> None:
    """Folding leaves constants unused, and the device would still have to support their types."""
    for op in reversed(module.walk()):
        if op.results and not op.regions and is_dead(op):
            Rewriter().erase(op)


def _forbid_contraction(module: spirv.Module) -> None:
    """OpenCL says this for a whole kernel, where a shader says it for each op."""
    builder = Builder(module.body.entry, location=module.location)
    for kernel in module.walk(spirv.Func) if module.walk(spirv.FMul) else ():
        if ENTRY_POINT_ABI in kernel.attributes:
            builder.add(spirv.ExecutionMode(function=kernel.sym_name, execution_mode="ContractionOff", values=()))
