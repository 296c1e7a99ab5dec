"""Patterns that lower the memref dialect to SPIR-V."""

from pyopt.conversions.spirv.memref import access, allocation, atomics, packed, pointers

PATTERNS = [pattern for topic in (access, allocation, atomics, packed, pointers) for pattern in topic.PATTERNS]
