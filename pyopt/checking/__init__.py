"""Tests whether two versions of a program compute the same, by running both on seeded inputs."""

from pyopt.checking.leeway import EXACT, REORDERED, Tolerance
from pyopt.checking.matching import functions_by_name
from pyopt.checking.search import QUICK, THOROUGH, Verdict
from pyopt.checking.verdicts import compare_functions, compare_modules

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
