"""The structures of Vulkan's C API that running a kernel takes, less the `Vk` in their names.

A field is `name`, for a `uint32_t`, or `name:type`, perhaps with `*count`. Those that are of no use here are `_`.
"""

import ctypes
from typing import Any

_TYPES: dict[str, Any] = {"": ctypes.c_uint32, "u64": ctypes.c_uint64, "ptr": ctypes.c_void_p, "char": ctypes.c_char}


class Structure(ctypes.Structure):
    """A pointer field takes a ctypes object, and keeps it alive. Fields that aren't given are zero."""

    tag: int | None = None

    def __init__(self, **fields: Any) -> None:
        super().__init__()
        if self.tag is not None:
            self.type = self.tag
        self._pointees = fields
        for name, value in fields.items():
            is_pointer = (name, ctypes.c_void_p) in self._fields_ and value is not None
            setattr(self, name, ctypes.addressof(value) if is_pointer else value)


def _structure(tag: int | None, fields: str, **nested: type[Structure]) -> type[Structure]:
    """`tag` is the `sType`, if the structure opens with one and a `pNext`."""
    declared = []
    for field in (fields if tag is None else f"type next:ptr {fields}").split():
        field, _, count = field.partition("*")
        name, _, type_name = field.partition(":")
        element = (_TYPES | nested)[type_name]
        declared.append((name, element * int(count) if count else element))
    return type("Structure", (Structure,), {"_fields_": declared, "tag": tag})


def array_of(element: Any, items: list[Any]) -> Any:
    return (element * len(items))(*items)


def text(string: str) -> Any:
    return ctypes.create_string_buffer(string.encode(errors="surrogateescape"))


# Instances and devices.
ApplicationInfo = _structure(0, "_:ptr _ _:ptr _ api_version")
InstanceCreateInfo = _structure(1, "flags application:ptr _ _:ptr extension_count extensions:ptr")
Limits = _structure(
    None,
    """
    _*7 buffer_range push_constants_size _*2 _:u64*2 _*3 storage_buffers _*34
    shared_memory_size workgroup_count*3 workgroup_invocations workgroup_size*3 _:u64*64
    """,
)
PhysicalDeviceProperties = _structure(None, "api_version _*3 kind name:char*256 _*4 limits:Limits", Limits=Limits)
Properties = _structure(1000059001, "_:u64*103")
SubgroupProperties = _structure(1000094000, "size stages operations _")
FloatControlsProperties = _structure(1000197000, "_*2 SignedZeroInfNanPreserve*3 _*6 RoundingModeRTE*3 _*3")
QueueFamilyProperties = _structure(None, "flags _*5")
ExtensionProperties = _structure(None, "name:char*256 _")
DeviceQueueCreateInfo = _structure(2, "_ family count priorities:ptr")
DeviceCreateInfo = _structure(3, "_ queue_count queues:ptr _ _:ptr extension_count extensions:ptr _:ptr")

# Features. Each field has the name of the SPIR-V capability that it allows, or one like it if there is none.
Features = _structure(1000059000, "_*39 Float64 Int64 Int16 _*13")
Float16Int8Features = _structure(1000082000, "Float16 Int8")
Storage16BitFeatures = _structure(1000083000, "StorageBuffer16BitAccess _ StoragePushConstant16 _")
Storage8BitFeatures = _structure(1000177000, "StorageBuffer8BitAccess _ StoragePushConstant8")
SubgroupTypesFeatures = _structure(1000175000, "SubgroupExtendedTypes")

# Memory.
MemoryType = _structure(None, "flags heap")
MemoryProperties = _structure(None, "type_count types:MemoryType*32 _ _:u64*32", MemoryType=MemoryType)
MemoryRequirements = _structure(None, "size:u64 _:u64 type_bits")
MemoryAllocateInfo = _structure(5, "size:u64 memory_type")
BufferCreateInfo = _structure(12, "_ size:u64 usage _ _ _:ptr")

# Pipelines.
ShaderModuleCreateInfo = _structure(16, "_ size:u64 code:ptr")
ShaderStageCreateInfo = _structure(18, "_ stage module:u64 name:ptr _:ptr")
ComputePipelineCreateInfo = _structure(29, "_ stage:Stage layout:u64 _:u64 _", Stage=ShaderStageCreateInfo)
PushConstantRange = _structure(None, "stages _ size")
PipelineLayoutCreateInfo = _structure(30, "_ set_count sets:ptr range_count ranges:ptr")
DescriptorSetLayoutBinding = _structure(None, "binding kind count stages _:ptr")
DescriptorSetLayoutCreateInfo = _structure(32, "_ count bindings:ptr")
DescriptorPoolSize = _structure(None, "kind count")
DescriptorPoolCreateInfo = _structure(33, "_ most_sets count sizes:ptr")
DescriptorSetAllocateInfo = _structure(34, "pool:u64 count layouts:ptr")
DescriptorBufferInfo = _structure(None, "buffer:u64 _:u64 range:u64")
WriteDescriptorSet = _structure(35, "set:u64 binding _ count kind _:ptr buffers:ptr _:ptr")

# Commands.
SubmitInfo = _structure(4, "_ _:ptr _:ptr count commands:ptr _ _:ptr")
CommandPoolCreateInfo = _structure(39, "flags family")
CommandBufferAllocateInfo = _structure(40, "pool:u64 _ count")
CommandBufferBeginInfo = _structure(42, "_ _:ptr")
BufferCopy = _structure(None, "_:u64 _:u64 size:u64")
MemoryBarrier = _structure(46, "source_access target_access")
