"""Branches between blocks."""

from pyopt.dialects.cf.ops import *
