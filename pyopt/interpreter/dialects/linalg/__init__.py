"""Structured ops, and the few ops of linalg that have no payload."""

from pyopt.interpreter.dialects.linalg import relayouts, softmax, structured  # noqa: F401 (they declare the meanings)
