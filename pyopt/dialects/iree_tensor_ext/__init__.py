"""The ops of today's IREE through which a kernel reaches the tensors and the workload of its dispatch."""

from pyopt.dialects.iree_tensor_ext.transfers import *
from pyopt.dialects.iree_tensor_ext.workloads import *
