"""Structured ops, and the few ops of linalg that have no payload."""

from pyopt.interpreter.dialects.linalg import relayouts, softmax, structured

__all__ = ["relayouts", "softmax", "structured"]
