"""A few of IREE's utility ops: those that hide values in tests of 2021, and today's assumptions."""

from pyopt.dialects.util.assumptions import *
from pyopt.dialects.util.ops import *
