"""Poison and unreachable code."""

from pyopt.dialects import ub
from pyopt.interpreter.encodings.cf import unreachable
from pyopt.interpreter.symbolic.frames import as_its_meaning
from pyopt.interpreter.symbolic.table import declare_encoding

declare_encoding(as_its_meaning, ub.Poison)
declare_encoding(unreachable, ub.Unreachable)
