"""The ops of today's IREE that take a kernel's tensors out of its buffers, and put them back."""

from pyopt.dialects.iree_codegen.ops import *
