"""NVIDIA's intrinsics: special registers, barriers and tensor cores."""

from pyopt.dialects.nvvm.barriers import *
from pyopt.dialects.nvvm.memory import *
from pyopt.dialects.nvvm.retired import *
from pyopt.dialects.nvvm.target import *
from pyopt.dialects.nvvm.threads import *
from pyopt.dialects.nvvm.warps import *
from pyopt.dialects.nvvm.wmma import *
