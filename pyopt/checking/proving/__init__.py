"""Proves with the SMT solver Z3 that one version of a function refines another, or finds a counterexample."""

from pyopt.checking.proving.proofs import prove

__all__ = ["prove"]
