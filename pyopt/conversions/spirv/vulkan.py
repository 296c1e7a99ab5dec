"""The environment of kernels that state none: Vulkan 1.1, with the optional features that they may turn out to need."""

from pyopt.dialects import spirv
from pyopt.ir.operation import Op

_CAPABILITIES = """
    Shader Int8 Int16 Int64 Float16 Float64
    StorageBuffer8BitAccess StorageBuffer16BitAccess StoragePushConstant8 StoragePushConstant16
    GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformShuffleRelative
"""


def environment_of(op: Op) -> spirv.TargetEnv:
    """The nearest `spirv.target_env`, or else Vulkan 1.1."""
    vulkan = spirv.Vce("v1.3", tuple(_CAPABILITIES.split()), ("SPV_KHR_8bit_storage",))
    return spirv.target_env_of(op, default=spirv.TargetEnv(vulkan, api="Vulkan"))
