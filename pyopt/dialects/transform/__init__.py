"""Scripts that say how to transform other IR, the *payload*. `--transform-interpreter` runs them."""

from pyopt.dialects.transform.base import *
from pyopt.dialects.transform.buffers import *
from pyopt.dialects.transform.control import *
from pyopt.dialects.transform.conversions import *
from pyopt.dialects.transform.functions import *
from pyopt.dialects.transform.gpu import *
from pyopt.dialects.transform.handles import *
from pyopt.dialects.transform.layouts import *
from pyopt.dialects.transform.loops import *
from pyopt.dialects.transform.matching import *
from pyopt.dialects.transform.memory import *
from pyopt.dialects.transform.rewriting import *
from pyopt.dialects.transform.shaped_patterns import *
from pyopt.dialects.transform.structure import *
from pyopt.dialects.transform.structured import *
from pyopt.dialects.transform.tiling import *
from pyopt.dialects.transform.types import *
from pyopt.dialects.transform.vector_patterns import *
from pyopt.dialects.transform.vectorizing import *
