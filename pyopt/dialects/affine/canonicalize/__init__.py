"""Folds and canonicalization patterns of the affine dialect."""

from pyopt.dialects.affine.canonicalize import arithmetic

__all__ = ["arithmetic"]
