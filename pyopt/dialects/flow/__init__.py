"""IREE's dispatches, as of 2021: regions that a grid of workgroups runs, and the tensors that these share."""

from pyopt.dialects.flow.dispatch import *
from pyopt.dialects.flow.retired import *
from pyopt.dialects.flow.tensors import *
from pyopt.dialects.flow.transfers import *
from pyopt.dialects.flow.types import *
from pyopt.dialects.flow.workgroups import *
