"""Loops and conditionals with regions."""

from pyopt.dialects.scf.forall import *
from pyopt.dialects.scf.ops import *
from pyopt.dialects.scf.parallel import *
from pyopt.dialects.scf.regions import *
from pyopt.dialects.scf.while_loop import *
