"""Arithmetic on `index`, whose folds hold whether the target's addresses have 32 or 64 bits."""

from pyopt.dialects.index.ops import *
