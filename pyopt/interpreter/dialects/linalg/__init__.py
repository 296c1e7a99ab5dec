"""Structured ops, and the few ops of linalg that have no payload."""

from pyopt.interpreter.dialects.linalg import relayouts, softmax, structured, winograd  # noqa: F401 (they hold meanings)
