"""All patterns for a kernel but those of its matrix ops."""

from pyopt.conversions.llvm import vector
from pyopt.conversions.llvm.conversion import patterns_of
from pyopt.conversions.llvm.memref import FREESTANDING, slices
from pyopt.conversions.nvvm import assertions, gpu, grid, math, printing, reductions, shuffles

# Of two patterns for an op the first is tried first, so the target's own come before the neutral ones.
KERNEL_PATTERNS = [
    *(pattern for topic in (assertions, gpu, grid, math, printing, reductions, shuffles) for pattern in topic.PATTERNS),
    *FREESTANDING,
    *slices.PATTERNS,
    *patterns_of("arith", "cf", "complex", "func", "index", "ub"),
    *vector.device_patterns(),
]
