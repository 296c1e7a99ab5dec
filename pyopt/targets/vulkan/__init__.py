"""A Vulkan device, reached through ctypes and the system's loader."""

from pyopt.targets.vulkan.device import VulkanDevice

__all__ = ["VulkanDevice"]
