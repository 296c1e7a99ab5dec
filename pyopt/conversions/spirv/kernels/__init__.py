"""Lowers all that a `gpu.module` holds to a `spirv.module` for Vulkan, and keeps the meaning of each op."""

from pyopt.conversions.spirv.abi import lowered_name
from pyopt.conversions.spirv.kernels import (
    casts,
    control_flow,
    floats,
    functions,
    grid,
    integers,
    math,
    memory,
    reductions,
)
from pyopt.conversions.spirv.kernels.types import KernelTypes, assign_storage_classes, index_type_for
from pyopt.conversions.spirv.target import spirv_target
from pyopt.conversions.spirv.vectors import vector_patterns
from pyopt.conversions.spirv.vulkan import environment_of
from pyopt.dialects import gpu, spirv
from pyopt.ir.builder import Builder
from pyopt.ir.effects import is_dead
from pyopt.rewrite.conversion import apply_full_conversion

_TOPICS = (casts, control_flow, floats, functions, grid, integers, math, memory, reductions)


def lower_gpu_module(source: gpu.Module, wide_index: bool) -> spirv.Module:
    """Puts the new module in front of `source`, which stays as it is."""
    module = spirv.Module(
        sym_name=lowered_name(source), addressing_model="Logical", memory_model="GLSL450", body=source.body.clone()
    )
    module.set_attribute("spirv.target_env", spirv.stated_target_env(source))
    Builder.before(source).add(module)
    reductions.expand_all_reduces(module)
    assign_storage_classes(module)
    env = environment_of(source)
    types = KernelTypes(env, index_type_for(module, env, wide_index))
    patterns = [pattern for topic in _TOPICS for pattern in topic.PATTERNS]
    apply_full_conversion(module, spirv_target(types.env), [*patterns, *vector_patterns()], types)
    for op in reversed(module.walk()):  # folding leaves constants unused
        if op.results and not op.regions and is_dead(op):
            op.erase()
    return module
