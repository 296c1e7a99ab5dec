"""Folds and canonicalization patterns of the affine dialect."""

from pyopt.dialects.affine.canonicalize import arithmetic, control, linearization, memory

__all__ = ["arithmetic", "control", "linearization", "memory"]
