"""Index arithmetic, loops and memory accesses that are described by affine maps."""

from pyopt.dialects.affine.arithmetic import *
