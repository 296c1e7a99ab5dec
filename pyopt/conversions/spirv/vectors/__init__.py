"""Patterns that lower the vector dialect to SPIR-V.

SPIR-V has no vector of one lane, so such a value is a scalar once converted. Most patterns have a case for that.
"""

from pyopt.conversions.spirv.vectors import arithmetic, lanes, memory, shuffles
from pyopt.rewrite.patterns import Pattern


def vector_patterns(exact: bool = False) -> list[Pattern]:
    """With `exact`, loads, stores and float extremes keep their meaning on every device, and else are upstream's."""
    if exact:
        chosen = [memory.load_lane_by_lane, memory.store_lane_by_lane, arithmetic.exact_float_extreme]
    else:
        chosen = [memory.load, memory.store, arithmetic.float_extreme]
    return [*lanes.PATTERNS, *shuffles.PATTERNS, *arithmetic.PATTERNS, *chosen]
