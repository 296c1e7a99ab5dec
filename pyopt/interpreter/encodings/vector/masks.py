"""Makes masks, and applies them to ops."""

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lane_by_lane, merged
from pyopt.interpreter.symbolic.table import encoding
from pyopt.interpreter.symbolic.tensors import points_of
from pyopt.interpreter.symbolic.terms import TRUE, all_of, any_of, as_bit, folded, index_constant, is_set
from pyopt.interpreter.values import Array
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op


@encoding
def prefix_mask(op: vector.CreateMask | vector.ConstantMask, frame: Frame) -> Symbolic:
    type = op.result.type
    sizes = [frame[size] if isinstance(size, Value) else Lane(index_constant(size)) for size in op.sizes]
    poison = any_of(*(size.poison for size in sizes))
    inside = [
        all_of(*(size.bits > index for size, index in zip(sizes, point, strict=True)))
        for point in points_of(type.shape or (1,))
    ]
    return from_lanes(op, type, (Lane(folded(as_bit(it)), poison) for it in inside))


def conditions(frame: Frame, mask: Value) -> Array:
    """For each lane, whether it is set. None may be poison."""
    found: Array = lane_by_lane(lambda lane: is_set(frame.defined(lane)), frame[mask])
    return found


def set_lanes(op: Op, frame: Frame, own_mask: Value | None = None) -> Array:
    """Where the op's own mask and that of a `vector.mask` around it are set. Without either, just `TRUE`."""
    outer_mask = op.parent_op.mask if isinstance(op.parent_op, vector.Mask) else None
    masks = [conditions(frame, mask) for mask in (own_mask, outer_mask) if mask]
    found: Array = lane_by_lane(all_of, np.array(TRUE, object), *masks)
    return found


@encoding
def masked_region(op: vector.Mask, frame: Frame) -> Sequence[Symbolic]:
    """The op inside finds the mask through `set_lanes`."""
    values = frame.region(op.body)
    if not op.passthru:
        return values
    return [lane_by_lane(merged, set_lanes(op, frame, op.mask), values[0], frame[op.passthru])]
