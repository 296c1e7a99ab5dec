"""What is asked of the loader and the driver, given what they offer."""

import ctypes

import pytest
from support import vulkan
from support.commands import run_tool
from support.transforming import after

from pyopt.dialects import spirv
from pyopt.targets.spirv_binary import serialize
from pyopt.targets.vulkan import VulkanDevice
from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.float_controls import with_float_controls
from pyopt.targets.vulkan.library import Library

PORTABILITY = {"Instance": b"VK_KHR_portability_enumeration", "Device": b"VK_KHR_portability_subset"}


@pytest.mark.parametrize("is_offered", [False, True])
def test_portability_is_enabled_where_it_is_offered(is_offered, monkeypatch):
    """The real driver is made to list the extensions or not, and never sees the request for them."""
    vulkan.device()
    real_list, real_make, asked = Library.list, Library.make, {}

    def listing(library, name, *arguments):
        items = real_list(library, name, *arguments)
        if portability := PORTABILITY.get(name.removeprefix("Enumerate").removesuffix("ExtensionProperties")):
            items = [item for item in items if item.name != portability]
            items += [vk.ExtensionProperties(name=portability)] * is_offered
        return items

    def making(library, name, *arguments):
        if (level := name.removeprefix("Create")) in PORTABILITY:
            info = arguments[-2]
            names = ctypes.cast(info.extensions, ctypes.POINTER(ctypes.c_char_p))[: info.extension_count]
            asked[level] = PORTABILITY[level] in names
            info.extension_count -= asked[level]  # it is the last one
            if level == "Instance":
                asked["flag"], info.flags = bool(info.flags), 0
        return real_make(library, name, *arguments)

    monkeypatch.setattr(Library, "list", listing)
    monkeypatch.setattr(Library, "make", making)
    VulkanDevice().close()
    assert asked == dict.fromkeys(["Instance", "flag", "Device"], is_offered)


def disassembled(module):
    run_tool("spirv-val", "--target-env", "vulkan1.1", "-", input=serialize(module), text=False)
    return run_tool("spirv-dis", "-", input=serialize(module), text=False).stdout.decode()


def test_float_controls_are_stated_for_the_widths_in_use():
    (module,) = after(vulkan.launching("%x: f64", ""), *vulkan.LOWERING).walk(spirv.Module)
    offered = [("SignedZeroInfNanPreserve", 16), ("SignedZeroInfNanPreserve", 64), ("RoundingModeRTE", 32)]
    text = disassembled(with_float_controls(module, offered))
    assert "%k SignedZeroInfNanPreserve 64" in text
    assert "%k RoundingModeRTE 32" in text
    assert "Preserve 16" not in text
    assert "Preserve" not in disassembled(module)


def test_the_decorations_of_buffers_reach_the_binary():
    body = "%x = memref.load %a[] : memref<f32>\n gpu.barrier\n memref.store %x, %b[] : memref<f32>"
    (module,) = after(vulkan.launching("%a: memref<f32>, %b: memref<f32>", body), *vulkan.LOWERING).walk(spirv.Module)
    text = disassembled(module)
    assert "OpDecorate %k_arg_0 Aliased" in text
    assert "OpDecorate %k_arg_1 Coherent" in text
