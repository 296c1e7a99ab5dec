"""Computations on whole tensors and memrefs, each a nest of loops around a scalar payload."""

from pyopt.dialects.linalg.composites import *
from pyopt.dialects.linalg.contractions import *
from pyopt.dialects.linalg.convolutions import *
from pyopt.dialects.linalg.elementwise import *
from pyopt.dialects.linalg.fills import *
from pyopt.dialects.linalg.generic import *
from pyopt.dialects.linalg.named import *
from pyopt.dialects.linalg.packing import *
from pyopt.dialects.linalg.retired import *
from pyopt.dialects.linalg.retired_products import *
from pyopt.dialects.linalg.retired_windows import *
from pyopt.dialects.linalg.shorthands import *
from pyopt.dialects.linalg.structured import *
from pyopt.dialects.linalg.winograd import *
