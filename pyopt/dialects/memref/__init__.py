"""Buffers in memory: making them, viewing them, and reading and writing their elements."""

from pyopt.dialects.memref.access import *
from pyopt.dialects.memref.allocation import *
from pyopt.dialects.memref.assumptions import *
from pyopt.dialects.memref.atomics import *
from pyopt.dialects.memref.dma import *
from pyopt.dialects.memref.globals import *
from pyopt.dialects.memref.layouts import *
from pyopt.dialects.memref.metadata import *
from pyopt.dialects.memref.reshapes import *
from pyopt.dialects.memref.retired import *
from pyopt.dialects.memref.subview import *
from pyopt.dialects.memref.views import *
