"""The conversions to SPIR-V: patterns for each dialect, and `kernels/` for a whole gpu.module."""
