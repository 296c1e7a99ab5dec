"""Patterns that lower the arith dialect to SPIR-V."""

from pyopt.conversions.spirv.arith import casts, floats, integers

PATTERNS = [*casts.PATTERNS, *floats.PATTERNS, *integers.PATTERNS]
