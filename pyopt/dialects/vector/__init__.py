"""Vectors of any rank: their lanes, their arithmetic, and their way to and from memory."""

from pyopt.dialects.vector.casts import *
from pyopt.dialects.vector.combining import *
from pyopt.dialects.vector.lanes import *
from pyopt.dialects.vector.masks import *
from pyopt.dialects.vector.memory import *
from pyopt.dialects.vector.printing import *
from pyopt.dialects.vector.products import *
from pyopt.dialects.vector.reductions import *
from pyopt.dialects.vector.retired import *
from pyopt.dialects.vector.slices import *
from pyopt.dialects.vector.transfers import *
