"""IREE's hardware abstraction layer as it was in 2021: executables, and the buffers that they bind."""

from pyopt.dialects.hal.executables import *
from pyopt.dialects.hal.interfaces import *
from pyopt.dialects.hal.tensors import *
