"""The bridges between tensors and buffers."""

from pyopt.dialects.bufferization.ops import *
