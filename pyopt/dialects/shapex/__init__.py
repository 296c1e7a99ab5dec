"""IREE's shapes as values, as of 2021."""

from pyopt.dialects.shapex.ops import *
