"""Launches, threads, and what threads do together."""

from pyopt.interpreter.dialects.gpu import collectives, host, matrices, threads  # noqa: F401 (they declare the meanings)
