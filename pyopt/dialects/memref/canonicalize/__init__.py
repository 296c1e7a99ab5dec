"""Folds and patterns of the memref dialect."""

from pyopt.dialects._shaped import reshapes
from pyopt.dialects.memref.canonicalize import allocation, casts, metadata, retired, views

__all__ = ["allocation", "casts", "metadata", "reshapes", "retired", "views"]
