"""Tests whether two versions of a program compute the same, by running both on seeded inputs."""

from pyopt.checking.agreement import EXACT, REORDERED, Tolerance
from pyopt.checking.matching import functions_by_name
from pyopt.checking.verdicts import QUICK, THOROUGH, Verdict, compare_functions, compare_modules

__all__ = [
    "EXACT",
    "QUICK",
    "REORDERED",
    "THOROUGH",
    "Tolerance",
    "Verdict",
    "compare_functions",
    "compare_modules",
    "functions_by_name",
]
