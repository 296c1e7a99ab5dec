"""Lowers the vector ops that LLVM has a direct form for. `transforms/vector_lowering` brings the others to those."""

from pyopt.conversions.llvm.vector import lanes, matrices, memory, printing, reductions
from pyopt.rewrite.patterns import Pattern


def device_patterns(reassociate: bool = False, vector_alignment: bool = False, mask_width: int = 32) -> list[Pattern]:
    """All but those that call the host's functions."""
    with_options = [*lanes.masks(mask_width), *memory.patterns(vector_alignment), *reductions.patterns(reassociate)]
    return [*lanes.PATTERNS, *matrices.PATTERNS, *with_options]


PATTERNS = [*device_patterns(), *printing.PATTERNS]
