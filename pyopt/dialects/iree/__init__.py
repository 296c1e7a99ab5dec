"""IREE's own utility ops, as of early 2021."""

from pyopt.dialects.iree.ops import *
