"""Rewrites ops on tensors and memrefs to work on vectors.

`vectorize` gives each loop of an op a dimension, and masks the lanes past its end. `vectorize_tile` keeps reductions
as loops, for kernels that must not reorder them. Both widen the payload with `payloads.Widener`.
"""

from pyopt.transforms.vectorization.ops import Vectorizable, vectorize, vectorize_children
from pyopt.transforms.vectorization.tiles import MOST_LANES, can_vectorize, vector_loops, vectorize_tile

__all__ = [
    "MOST_LANES",
    "Vectorizable",
    "can_vectorize",
    "vector_loops",
    "vectorize",
    "vectorize_children",
    "vectorize_tile",
]
