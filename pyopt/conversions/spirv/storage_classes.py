"""Which storage class a memory space stands for."""

from typing import Literal

from pyopt.dialects import gpu, spirv
from pyopt.ir.attributes import Attribute, IntegerAttr

Api = Literal["vulkan", "opencl"]

_NUMBERED = {
    "vulkan": """StorageBuffer Generic - Workgroup Uniform Private Function PushConstant UniformConstant Input Output
                 PhysicalStorageBuffer Image""",
    "opencl": "CrossWorkgroup Generic - Workgroup UniformConstant Private Function Image",
}
_NAMED: dict[Attribute | None, int] = {
    None: 0,
    gpu.AddressSpace.encode("global"): 0,
    gpu.AddressSpace.encode("workgroup"): 3,
    gpu.AddressSpace.encode("private"): 6,
}


def storage_class_for(space: Attribute | None, api: Api) -> Attribute | None:
    """The `#spirv.storage_class` for a number or a `#gpu.address_space`, if there is one. The numbers are MLIR's."""
    if space and spirv.StorageClass.accepts(space):
        return space
    number = space.value if isinstance(space, IntegerAttr) else _NAMED.get(space, -1)
    word = dict(enumerate(_NUMBERED[api].split())).get(number, "-")
    return None if word == "-" else spirv.StorageClass.encode(word)
