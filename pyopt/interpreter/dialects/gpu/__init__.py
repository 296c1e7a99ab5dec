"""Threads, and the matrices that they share."""

from pyopt.interpreter.dialects.gpu import matrices, threads  # noqa: F401 (they declare the meanings)
