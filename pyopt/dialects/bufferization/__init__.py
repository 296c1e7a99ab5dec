"""The bridges between tensors and buffers, and the ops that say who frees a buffer."""

from pyopt.dialects.bufferization.ops import *
