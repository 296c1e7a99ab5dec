"""Branches between blocks."""

from pyopt.dialects.cf.ops import *
from pyopt.dialects.cf.switch import *
