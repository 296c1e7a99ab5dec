"""LLVM IR as a dialect, with today's opaque pointers and the typed ones of older text."""

from pyopt.dialects.llvm.addresses import *
from pyopt.dialects.llvm.aggregates import *
from pyopt.dialects.llvm.arithmetic import *
from pyopt.dialects.llvm.assembly import *
from pyopt.dialects.llvm.atomics import *
from pyopt.dialects.llvm.attributes import *
from pyopt.dialects.llvm.base import *
from pyopt.dialects.llvm.branches import *
from pyopt.dialects.llvm.casts import *
from pyopt.dialects.llvm.constants import *
from pyopt.dialects.llvm.debug_info import *
from pyopt.dialects.llvm.debug_values import *
from pyopt.dialects.llvm.exceptions import *
from pyopt.dialects.llvm.functions import *
from pyopt.dialects.llvm.globals import *
from pyopt.dialects.llvm.intrinsics import *
from pyopt.dialects.llvm.labels import *
from pyopt.dialects.llvm.linking import *
from pyopt.dialects.llvm.loop_hints import *
from pyopt.dialects.llvm.math_intrinsics import *
from pyopt.dialects.llvm.memory import *
from pyopt.dialects.llvm.memory_intrinsics import *
from pyopt.dialects.llvm.metadata import *
from pyopt.dialects.llvm.module_flags import *
from pyopt.dialects.llvm.types import *
from pyopt.dialects.llvm.vector_intrinsics import *
