"""Vectors of fixed size."""

from pyopt.interpreter.dialects.vector import lanes, masks, memory, reductions

__all__ = ["lanes", "masks", "memory", "reductions"]
