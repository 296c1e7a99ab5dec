"""Arithmetic on complex numbers."""

from pyopt.dialects.complex.attributes import *
from pyopt.dialects.complex.ops import *
