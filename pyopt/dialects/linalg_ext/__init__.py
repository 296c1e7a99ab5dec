"""IREE's ops of 2021 for loop nests that indexing maps can't describe."""

from pyopt.dialects.linalg_ext.base import *
from pyopt.dialects.linalg_ext.fft import *
from pyopt.dialects.linalg_ext.reverse import *
from pyopt.dialects.linalg_ext.scatter import *
from pyopt.dialects.linalg_ext.sort import *
