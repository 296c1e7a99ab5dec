"""SPIR-V, the language of Vulkan and OpenCL kernels."""

from pyopt.dialects.spirv.arithmetic import *
from pyopt.dialects.spirv.atomics import *
from pyopt.dialects.spirv.barriers import *
from pyopt.dialects.spirv.base import *
from pyopt.dialects.spirv.bits import *
from pyopt.dialects.spirv.casts import *
from pyopt.dialects.spirv.cl import *
from pyopt.dialects.spirv.composites import *
from pyopt.dialects.spirv.constants import *
from pyopt.dialects.spirv.control_flow import *
from pyopt.dialects.spirv.dots import *
from pyopt.dialects.spirv.enums import *
from pyopt.dialects.spirv.extended import *
from pyopt.dialects.spirv.gl import *
from pyopt.dialects.spirv.globals import *
from pyopt.dialects.spirv.groups import *
from pyopt.dialects.spirv.logical import *
from pyopt.dialects.spirv.matrices import *
from pyopt.dialects.spirv.memory import *
from pyopt.dialects.spirv.records import *
from pyopt.dialects.spirv.structure import *
from pyopt.dialects.spirv.target_env import *
from pyopt.dialects.spirv.types import *
