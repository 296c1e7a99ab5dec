"""Arithmetic on integers and floats, and on vectors and tensors of them."""

from pyopt.dialects.arith.casts import *
from pyopt.dialects.arith.extended import *
from pyopt.dialects.arith.ops import *
