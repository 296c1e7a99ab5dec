"""Folds and patterns of the memref dialect."""

from pyopt.dialects.memref.canonicalize import metadata

__all__ = ["metadata"]
