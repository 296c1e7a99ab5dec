"""LLVM IR as a dialect, with today's opaque pointers and the typed ones of older text."""

from pyopt.dialects.llvm.aggregates import *
from pyopt.dialects.llvm.arithmetic import *
from pyopt.dialects.llvm.attributes import *
from pyopt.dialects.llvm.branches import *
from pyopt.dialects.llvm.casts import *
from pyopt.dialects.llvm.constants import *
from pyopt.dialects.llvm.functions import *
from pyopt.dialects.llvm.globals import *
from pyopt.dialects.llvm.intrinsics import *
from pyopt.dialects.llvm.memory import *
from pyopt.dialects.llvm.types import *
