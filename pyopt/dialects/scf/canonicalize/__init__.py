"""Folds and patterns of the scf dialect. An op's own patterns are tried before those that all ops share."""

# isort: off
from pyopt.dialects.scf.canonicalize import conditionals, for_loop, forall, parallel, regions, while_loop
from pyopt.dialects.scf.canonicalize import forwarding

__all__ = ["conditionals", "for_loop", "forall", "forwarding", "parallel", "regions", "while_loop"]
