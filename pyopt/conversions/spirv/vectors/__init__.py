"""Patterns that lower the vector dialect to SPIR-V.

SPIR-V has no vector of one lane, so such a value is a scalar once converted. Most patterns have a case for that.
"""

from pyopt.conversions.spirv.vectors import arithmetic, inexact, lanes, memory, shuffles
from pyopt.rewrite.patterns import Pattern


def vector_patterns(exact: bool = True) -> list[Pattern]:
    """Without `exact`, arithmetic and accesses get mlir-opt's lowerings, which may change a result."""
    chosen = [*arithmetic.PATTERNS, *memory.PATTERNS] if exact else inexact.PATTERNS
    return [*lanes.PATTERNS, *shuffles.PATTERNS, *chosen]
