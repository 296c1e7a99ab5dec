"""Replaces the memory space of each memref with a storage class of SPIR-V.

    memref<4xf32>, memref<4xf32, 3>

become, for Vulkan,

    memref<4xf32, #spirv.storage_class<StorageBuffer>>, memref<4xf32, #spirv.storage_class<Workgroup>>

The numbers are mlir-opt's, and a `#gpu.address_space` is mapped too. A `spirv.target_env` around the IR decides
between Vulkan and OpenCL, before `client-api` does. A memory space without a storage class is an error.
"""

from typing import Annotated

from pyopt.conversions.spirv.storage_classes import Api, storage_class_for
from pyopt.dialects import spirv
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.retyping import replace_types


@define_pass(title="MapMemRefStorageClass")
def map_memref_spirv_storage_class(op: Op, *, client_api: Annotated[Api, "Whose numbering to use."] = "vulkan") -> None:
    if env := next(filter(None, map(spirv.stated_target_env, (op, *op.ancestors()))), None):
        client_api = "opencl" if env.allows("Kernel") else "vulkan" if env.allows("Shader") else client_api

    def with_storage_class(user: Op, type: Type) -> Type:
        if not isinstance(type, MemRefType | UnrankedMemRefType):
            return type
        if not (space := storage_class_for(type.space, client_api)):
            raise user.error(f"has '{type}', whose memory space is no storage class of {client_api}")
        return type.replace(space=space)

    replace_types(op, with_storage_class)
