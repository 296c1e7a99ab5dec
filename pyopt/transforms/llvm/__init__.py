"""Lowerings to the llvm and nvvm dialects, in one module for each source dialect."""

from pyopt.transforms.llvm import arith, cf, func, gpu, math, memref, vector, wmma
from pyopt.transforms.llvm.types import LlvmTypes

MATRIX_PATTERNS = wmma.PATTERNS
EXACT_MATRIX_PATTERNS = [*MATRIX_PATTERNS, wmma.exact_extremum]
KERNEL_PATTERNS = [pattern for module in (arith, cf, func, gpu, math, memref, vector) for pattern in module.PATTERNS]

__all__ = ["EXACT_MATRIX_PATTERNS", "KERNEL_PATTERNS", "MATRIX_PATTERNS", "LlvmTypes"]
