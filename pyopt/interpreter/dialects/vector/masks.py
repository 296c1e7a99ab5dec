"""Makes masks, and applies them to ops."""

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.gathering import defined_array
from pyopt.interpreter.values import Array, Datum, check_size, filled, first_poison
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op


@meaning
def prefix_mask(op: vector.CreateMask | vector.ConstantMask, frame: Frame) -> Array:
    type = op.result.type
    check_size(op, type.shape)
    sizes = frame.all(op.sizes) if isinstance(op, vector.CreateMask) else op.sizes
    if poison := first_poison(*sizes):
        return filled(type.shape, poison, type)
    mask = np.zeros(type.shape or (1,), np.int64)
    mask[tuple(slice(max(size, 0)) for size in sizes)] = 1
    return mask.reshape(type.shape)


def set_lanes(op: Op, frame: Frame, own_mask: Value | None = None) -> Array:
    """Where the op's own mask and that of a `vector.mask` around it are set. Without either, just `True`."""
    outer_mask = op.parent_op.mask if isinstance(op.parent_op, vector.Mask) else None
    lanes = np.array(True)
    for mask in filter(None, [own_mask, outer_mask]):
        lanes = lanes & (defined_array(op, frame[mask]) != 0)
    return lanes


@meaning
def masked_region(op: vector.Mask, frame: Frame) -> Running[Sequence[Datum]]:
    """The op inside finds the mask through `set_lanes`."""
    values = yield from frame.run(op.body)
    if not op.passthru:
        return values
    return [np.where(set_lanes(op, frame, op.mask), values[0], frame[op.passthru])]
