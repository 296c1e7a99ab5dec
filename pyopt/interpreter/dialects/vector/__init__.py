"""Vectors of fixed size."""

from pyopt.interpreter.dialects.vector import lanes, masks, memory, printing, reductions  # noqa: F401 (they declare the meanings)
