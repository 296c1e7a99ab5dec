"""Which lanes the reductions and products of vectors combine, and in what order. Meanings and encodings share this."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.values import Array, Datum

Combine = Callable[[Datum, Datum], Datum]


def rows_along(axes: Sequence[int], lanes: Array, mask: Array) -> tuple[Array, Array]:
    """The lanes and the mask, with a row for each step of a reduction along `axes`, and a column for each result."""
    steps, count = sorted(axes), math.prod(lanes.shape[axis] for axis in axes)
    rows, masks = (
        np.moveaxis(np.broadcast_to(array, lanes.shape), steps, range(len(steps))).reshape(count, -1)
        for array in (lanes, mask)
    )
    return rows, masks


def scanned(op: vector.Scan, combine: Combine, source: Array, initial: Array) -> tuple[Array, Array]:
    """As in MLIR's lowering, an inclusive scan doesn't use the initial value."""
    rows = np.moveaxis(source, op.dim, 0)
    terms = list(rows.reshape(len(rows), -1))
    if not op.inclusive:
        terms = [initial.ravel(), *terms[:-1]]
    running = np.stack(list(accumulate(terms, combine))).reshape(rows.shape)
    return np.moveaxis(running, 0, op.dim), running[-1, ...]


def products_of(
    op: vector.Contract, multiply: Combine, lhs: Array, rhs: Array, mask: Array
) -> tuple[Array, Array, range]:
    """The product and the mask at each point of the loops, and the leading axes that are to be reduced."""
    sizes, (lhs_loops, rhs_loops, kept) = [dim.size for dim in op.loop_dims], op.loops
    indices = np.indices(sizes, sparse=True)
    lhs, rhs = lhs[tuple(indices[loop] for loop in lhs_loops)], rhs[tuple(indices[loop] for loop in rhs_loops)]
    order = [*(loop for loop in range(len(sizes)) if loop not in kept), *kept]
    products, mask = (np.broadcast_to(array, sizes).transpose(order) for array in (multiply(lhs, rhs), mask))
    return products, mask, range(len(sizes) - len(kept))
