"""Picks a device, and opens it with all the features for narrow and wide numbers that it has."""

import ctypes
from contextlib import ExitStack
from itertools import compress
from typing import Any

from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.library import INSTALL_HINT, Handle, Library, VulkanError

_VULKAN_1_1 = 1 << 22 | 1 << 12
_COMPUTE_QUEUE = 2
_INTEGRATED, _DISCRETE, _VIRTUAL, _CPU = 1, 2, 3, 4  # the kinds of device
_PREFERENCE = {_DISCRETE: 0, _INTEGRATED: 1, _VIRTUAL: 2}
_OPTIONAL_FEATURES = {
    vk.Storage16BitFeatures: None,
    vk.Storage8BitFeatures: b"VK_KHR_8bit_storage",
    vk.Float16Int8Features: b"VK_KHR_shader_float16_int8",
    vk.SubgroupTypesFeatures: b"VK_KHR_shader_subgroup_extended_types",
}
_FLOAT_CONTROLS = b"VK_KHR_shader_float_controls"

# The loader hides a driver that has only part of Vulkan, such as MoltenVK on macOS, unless the instance asks for it.
# Its device must then be opened with the extension that admits to the gaps.
_PORTABILITY_ENUMERATION, _ENUMERATE_PORTABILITY = b"VK_KHR_portability_enumeration", 0x1
_PORTABILITY_SUBSET = b"VK_KHR_portability_subset"

_COMPUTE_STAGE = 0x20
_SUBGROUP_OPERATIONS = ("", "Vote", "Arithmetic", "Ballot", "Shuffle", "ShuffleRelative", "Clustered", "Quad")  # by bit


class Connection:
    """`capabilities` are those that a SPIR-V module may declare. `cleanup` destroys all that was created."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.library, self.cleanup = Library(), cleanup
        self.physical, properties = self._pick_device()
        self.name, self.limits = properties.name.decode(errors="replace"), properties.limits
        self.is_cpu, self.shares_memory = properties.kind == _CPU, properties.kind in (_INTEGRATED, _CPU)
        families = self.library.list("GetPhysicalDeviceQueueFamilyProperties", vk.QueueFamilyProperties, self.physical)
        self.family = next((at for at, family in enumerate(families) if family.flags & _COMPUTE_QUEUE), 0)
        self.capabilities = ["Shader", "Matrix"]
        self.extensions = self._list_extensions("Device", self.physical)
        self.subgroup_size, self.float_controls = self._query_subgroups(), self._query_float_controls()
        self.device = self._open_device()
        self.queue = self.library.query("GetDeviceQueue", Handle(), self.device, self.family, 0)

    def create(self, kind: str, info: vk.Structure, cleanup: ExitStack | None = None) -> Handle:
        """An object of the device, which lasts as long as the connection unless it has a `cleanup` of its own."""
        handle = self.library.make(f"Create{kind}", self.device, info, None)
        (cleanup or self.cleanup).callback(self.library.call, f"Destroy{kind}", self.device, handle, None)
        return handle

    def _list_extensions(self, level: str, *owner: Handle) -> list[bytes]:
        listed = self.library.list(f"Enumerate{level}ExtensionProperties", vk.ExtensionProperties, *owner, None)
        return [extension.name for extension in listed]

    def _pick_device(self) -> tuple[Handle, Any]:
        library, is_portable = self.library, _PORTABILITY_ENUMERATION in self._list_extensions("Instance")
        names = vk.array_of(ctypes.c_char_p, [_PORTABILITY_ENUMERATION] if is_portable else [])
        info = vk.InstanceCreateInfo(
            flags=_ENUMERATE_PORTABILITY if is_portable else 0,
            application=vk.ApplicationInfo(api_version=_VULKAN_1_1),
            extension_count=len(names),
            extensions=names,
        )
        missing = f"found no driver for Vulkan 1.1: install your GPU's; {INSTALL_HINT}"
        try:
            instance = library.make("CreateInstance", info, None)
        except VulkanError:
            raise VulkanError(missing) from None
        self.cleanup.callback(library.call, "DestroyInstance", instance, None)
        usable = []
        for physical in map(Handle, library.list("EnumeratePhysicalDevices", Handle, instance)):
            properties = library.query("GetPhysicalDeviceProperties", vk.PhysicalDeviceProperties(), physical)
            if properties.api_version >= _VULKAN_1_1:
                usable.append((physical, properties))
        if not usable:
            raise VulkanError(missing)
        return min(usable, key=lambda device: _PREFERENCE.get(device[1].kind, len(_PREFERENCE)))

    def _query_properties(self, kind: type[vk.Structure]) -> vk.Structure:
        self.library.call("GetPhysicalDeviceProperties2", self.physical, vk.Properties(next=(properties := kind())))
        return properties

    def _query_subgroups(self) -> int:
        """Records the capabilities for subgroups, and gives their size."""
        subgroups = self._query_properties(vk.SubgroupProperties)
        for bit, operation in enumerate(_SUBGROUP_OPERATIONS):
            if subgroups.stages & _COMPUTE_STAGE and subgroups.operations >> bit & 1:
                self.capabilities.append(f"GroupNonUniform{operation}")
        return int(subgroups.size)

    def _query_float_controls(self) -> list[tuple[str, int]]:
        """The execution modes that keep to IEEE 754, each with a width for which the device has it."""
        if _FLOAT_CONTROLS not in self.extensions:
            return []
        controls = self._query_properties(vk.FloatControlsProperties)
        modes = {
            "SignedZeroInfNanPreserve": controls.SignedZeroInfNanPreserve,
            "RoundingModeRTE": controls.RoundingModeRTE,
        }
        return [(mode, width) for mode in modes for width in compress((16, 32, 64), modes[mode])]

    def _open_device(self) -> Handle:
        features, extensions = self._query_features()
        extensions += [name for name in (_FLOAT_CONTROLS, _PORTABILITY_SUBSET) if name in self.extensions]
        queue = vk.DeviceQueueCreateInfo(family=self.family, count=1, priorities=ctypes.c_float(1))
        names = vk.array_of(ctypes.c_char_p, extensions)
        info = vk.DeviceCreateInfo(
            next=features, queue_count=1, queues=queue, extension_count=len(names), extensions=names
        )
        device = self.library.make("CreateDevice", self.physical, info, None)
        self.cleanup.callback(self.library.call, "DestroyDevice", device, None)
        return device

    def _query_features(self) -> tuple[vk.Structure, list[bytes]]:
        """A chain of structures that asks for the features, and the extensions that they belong to."""
        available = [None, *self.extensions]
        kinds = [*[kind for kind, extension in _OPTIONAL_FEATURES.items() if extension in available], vk.Features]
        offered, wanted = _chain(kinds), _chain(kinds)
        self.library.call("GetPhysicalDeviceFeatures2", self.physical, offered[-1])
        for source, target in zip(offered, wanted, strict=True):
            for capability, *_ in source._fields_:
                if capability[0].isupper() and getattr(source, capability):
                    setattr(target, capability, True)
                    self.capabilities.append(capability)
        return wanted[-1], [extension for kind in kinds if (extension := _OPTIONAL_FEATURES.get(kind))]


def _chain(kinds: list[type[vk.Structure]]) -> list[vk.Structure]:
    """Each structure points to the one before it."""
    chain: list[vk.Structure] = []
    for kind in kinds:
        chain.append(kind(next=chain[-1] if chain else None))
    return chain
