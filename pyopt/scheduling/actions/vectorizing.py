"""Vectorizing, and moving vector ops out of loops."""

from pyopt.dialects import transform
from pyopt.dialects.vector.shapes import Dim
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.scheduling.definitions import Sizes, action
from pyopt.transforms import vectorization
from pyopt.transforms.loops.transfers import hoist_broadcasts, hoist_transfers


@action
def vectorize(op: transform.Vectorize, target: vectorization.Vectorizable, sizes: Sizes) -> None:
    numbers = [number for size in sizes if (number := integer_of(size)) is not None]
    if len(numbers) < len(sizes):
        raise op.error("needs each vector size to be a constant")
    dims = [Dim(number, bool(is_scalable)) for number, is_scalable in zip(numbers, op.scalable_sizes, strict=True)]
    vectorization.vectorize(
        target, dims, nd_extract=op.nd_extract, assume_full=op.assume_full, as_contraction=op.as_contraction
    )


@action
def vectorize_children(op: transform.VectorizeChildren, target: Op) -> Op:
    if not target.has(IsolatedFromAbove):
        raise target.error("must be isolated from above, as a function is")
    vectorization.vectorize_children(
        target,
        padding=op.padding,
        nd_extract=op.nd_extract,
        flatten_depthwise=op.flatten_depthwise,
        contractions_of_sums=not op.keeps_sums,
        lower_permutations=not op.keeps_permutations,
        fold_extensions=op.fold_extensions,
    )
    return target


@action
def hoist_redundant_transfers(op: transform.HoistTransfers, target: Op) -> Op:
    hoist_transfers(target, guards=not op.verify_non_zero_trip)
    return target


@action
def hoist_redundant_broadcasts(op: transform.HoistBroadcasts, target: Op) -> Op:
    hoist_broadcasts(target)
    return target
