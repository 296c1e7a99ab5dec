"""Kernels, the threads that run them, and the host's requests to a device."""

from pyopt.dialects.gpu.attributions import *
from pyopt.dialects.gpu.binaries import *
from pyopt.dialects.gpu.collectives import *
from pyopt.dialects.gpu.device import *
from pyopt.dialects.gpu.kernels import *
from pyopt.dialects.gpu.launches import *
from pyopt.dialects.gpu.mapping import *
from pyopt.dialects.gpu.matrices import *
from pyopt.dialects.gpu.sparse import *
from pyopt.dialects.gpu.sparse_products import *
from pyopt.dialects.gpu.streams import *
from pyopt.dialects.gpu.threads import *
