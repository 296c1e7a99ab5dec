"""Writes a `spirv.module` in the binary form that drivers take."""

from pyopt.targets.spirv_binary.module import serialize

__all__ = ["serialize"]
