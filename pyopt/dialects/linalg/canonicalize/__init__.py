"""Folds and patterns of the linalg dialect, with those of tensor ops that use linalg's results."""

from pyopt.dialects.linalg.canonicalize import casts, fills, identities, packing

__all__ = ["casts", "fills", "identities", "packing"]
