"""Functions and calls."""

from pyopt.dialects.func.ops import *
