"""Mathematical functions of numbers, and of vectors and tensors of them."""

from pyopt.dialects.math.floats import *
from pyopt.dialects.math.integers import *
