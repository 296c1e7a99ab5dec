"""Tests whether two versions of a program compute the same, by running both on seeded inputs."""

from pyopt.interpreter.comparison.agreement import EXACT, REORDERED, Tolerance
from pyopt.interpreter.comparison.matching import functions_by_name
from pyopt.interpreter.comparison.verdicts import QUICK, THOROUGH, Verdict, compare_functions, compare_modules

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
