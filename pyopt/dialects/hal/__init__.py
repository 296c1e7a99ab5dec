"""IREE's hardware abstraction layer: the executables of 2021, and the ops that bind buffers, then and today."""

from pyopt.dialects.hal.executables import *
from pyopt.dialects.hal.interfaces import *
from pyopt.dialects.hal.layouts import *
from pyopt.dialects.hal.tensors import *
