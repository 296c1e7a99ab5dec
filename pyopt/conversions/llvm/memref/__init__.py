"""Lowers the memref dialect."""

from pyopt.conversions.llvm.memref import access, views

PATTERNS = [*access.PATTERNS, *views.PATTERNS]
