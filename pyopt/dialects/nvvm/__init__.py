"""NVIDIA's intrinsics: special registers, barriers and tensor cores."""

from pyopt.dialects.nvvm.retired import *
from pyopt.dialects.nvvm.threads import *
from pyopt.dialects.nvvm.wmma import *
from pyopt.syntax.dialect_values import keep_as_written

keep_as_written("#nvvm.target")
