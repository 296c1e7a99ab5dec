"""Index arithmetic, loops and memory accesses that are described by affine maps."""

from pyopt.dialects.affine.arithmetic import *
from pyopt.dialects.affine.control import *
from pyopt.dialects.affine.dma import *
from pyopt.dialects.affine.linearization import *
from pyopt.dialects.affine.memory import *
from pyopt.dialects.affine.parallel import *
