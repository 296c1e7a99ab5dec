"""Passes that the check must catch."""

import pyopt
from pyopt.dialects import llvm


@pyopt.define_pass
def drop_stores(root: pyopt.Op) -> None:
    for op in root.walk(llvm.Store):
        op.erase()


@pyopt.define_pass(deallocates=True)
def free_nothing(root: pyopt.Op) -> None:
    pass
