"""Folds and canonicalization patterns of the SPIR-V dialect."""

from pyopt.dialects.spirv.canonicalize import integers, structure  # noqa: F401 (they declare the rules)
