"""SPIR-V, the language of Vulkan and OpenCL kernels."""

from pyopt.dialects.spirv.barriers import *
from pyopt.dialects.spirv.base import *
from pyopt.dialects.spirv.enums import *
from pyopt.dialects.spirv.records import *
from pyopt.dialects.spirv.target_env import *
from pyopt.dialects.spirv.types import *
