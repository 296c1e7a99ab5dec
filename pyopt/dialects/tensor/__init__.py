"""Tensors as immutable values: making them, taking them apart, and changing their shape."""

from pyopt.dialects.tensor.creation import *
from pyopt.dialects.tensor.elements import *
from pyopt.dialects.tensor.gathering import *
from pyopt.dialects.tensor.padding import *
from pyopt.dialects.tensor.reshapes import *
from pyopt.dialects.tensor.shapes import *
from pyopt.dialects.tensor.slices import *
