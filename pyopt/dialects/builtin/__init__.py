"""The ops that belong to no other dialect."""

from pyopt.dialects.builtin.ops import *
