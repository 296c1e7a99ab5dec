"""Folds and patterns of the tensor dialect."""

from pyopt.dialects._shaped import reshapes as reshape_pairs
from pyopt.dialects.tensor.canonicalize import casts, creation, elements, metadata, padding, reshapes, slices

__all__ = ["casts", "creation", "elements", "metadata", "padding", "reshape_pairs", "reshapes", "slices"]
