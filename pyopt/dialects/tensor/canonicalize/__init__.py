"""Folds and patterns of the tensor dialect."""

from pyopt.dialects.tensor.canonicalize import metadata

__all__ = ["metadata"]
