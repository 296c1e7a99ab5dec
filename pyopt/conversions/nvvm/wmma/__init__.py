"""Lowers the `gpu.subgroup_mma_*` ops."""

from pyopt.conversions.nvvm.wmma import elementwise, intrinsics, retired
from pyopt.rewrite.patterns import Pattern


def matrix_patterns(exact: bool) -> list[Pattern]:
    """With `exact`, `maxf` and `minf` become LLVM's maximum and minimum, and else mlir-opt's comparisons."""
    patterns = [*intrinsics.PATTERNS, *retired.PATTERNS, *elementwise.PATTERNS]
    return patterns if exact else [*patterns, elementwise.inexact_extremum]
