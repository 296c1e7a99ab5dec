"""The ops of math. What each computes for one element is shared with the folds."""

from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.meanings import declare_for_dialect

declare_for_dialect("math", elementwise)
