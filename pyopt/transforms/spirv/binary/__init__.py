"""Writes a `spirv.module` in the binary form that drivers take."""

from pyopt.transforms.spirv.binary.module import serialize

__all__ = ["serialize"]
