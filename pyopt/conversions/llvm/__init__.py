"""Lowerings to the llvm and nvvm dialects, by source dialect."""

from pyopt.conversions.llvm import arith, cf, func, memref, vector, views
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.conversions.nvvm import gpu, grid, math
from pyopt.conversions.nvvm.wmma import matrix_patterns

_TOPICS = (arith, cf, func, gpu, grid, math, memref, vector, views)
KERNEL_PATTERNS = [pattern for topic in _TOPICS for pattern in topic.PATTERNS]

__all__ = ["KERNEL_PATTERNS", "LlvmTypes", "matrix_patterns"]
