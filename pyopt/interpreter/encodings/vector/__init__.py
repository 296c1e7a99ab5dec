"""The ops of the vector dialect, on vectors of a fixed length."""

from pyopt.interpreter.encodings.vector import lanes, masks, memory, reductions  # noqa: F401 (they declare encodings)
