"""Folds and patterns of the vector dialect."""

from pyopt.dialects.vector.canonicalize import (  # noqa: F401
    casts,
    elements,
    extract,
    insert,
    masks,
    memory,
    reductions,
    slices,
    transfers,
)
