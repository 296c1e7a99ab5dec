"""Folds and patterns of the vector dialect."""

from pyopt.dialects.vector.canonicalize import casts, extract  # noqa: F401
