"""Patterns that lower the math dialect to SPIR-V. They need those of arith."""

from pyopt.conversions.spirv.math import direct, inexact, shaders
from pyopt.rewrite.patterns import Pattern


def math_patterns(exact: bool = True) -> list[Pattern]:
    """Without `exact` they are mlir-opt's, which are less accurate and leave special values to the driver."""
    return [*direct.PATTERNS, *(shaders if exact else inexact).PATTERNS]
