"""Kernels, the threads that run them, and matrices that a subgroup holds together."""

from pyopt.dialects.gpu.kernels import *
from pyopt.dialects.gpu.mapping import *
from pyopt.dialects.gpu.matrices import *
from pyopt.dialects.gpu.threads import *
