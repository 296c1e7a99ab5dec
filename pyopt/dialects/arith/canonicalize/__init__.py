"""Folds and patterns of the arith dialect. For each op, identities are tried before constants are evaluated."""

from pyopt.dialects.arith.canonicalize import bits, casts, comparisons, extended, floats, integers, select  # noqa: F401
