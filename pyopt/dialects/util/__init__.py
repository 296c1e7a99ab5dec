"""IREE's utility ops, as of September 2021."""

from pyopt.dialects.util.ops import *
