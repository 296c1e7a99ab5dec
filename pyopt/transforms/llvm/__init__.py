"""Lowerings to the llvm and nvvm dialects, in one module for each source dialect."""

from pyopt.transforms.llvm import arith, cf, func, gpu, math, memref, vector, wmma
from pyopt.transforms.llvm.types import LlvmTypes

MATRIX_PATTERNS = wmma.PATTERNS
KERNEL_PATTERNS = [pattern for module in (arith, cf, func, gpu, math, memref, vector) for pattern in module.PATTERNS]

__all__ = ["KERNEL_PATTERNS", "MATRIX_PATTERNS", "LlvmTypes"]
