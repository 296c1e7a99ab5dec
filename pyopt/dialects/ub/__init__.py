"""Poison and undefined behaviour."""

from pyopt.dialects.ub.ops import *
