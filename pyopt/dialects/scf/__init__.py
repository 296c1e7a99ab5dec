"""Loops and conditionals with regions."""

from pyopt.dialects.scf.ops import *
