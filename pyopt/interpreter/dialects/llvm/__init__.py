"""The part of LLVM that kernels are lowered to."""

from pyopt.interpreter.dialects.llvm import arithmetic, control, data, intrinsics, memory, vectors  # noqa: F401 (they declare the meanings)
