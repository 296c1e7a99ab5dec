"""How the dimensions of a packed tensor relate to those of the plain one.

Between the two stands the *split* tensor, in which each tiled dimension of the plain one is followed by its tile.
"""

from pyopt.dialects import linalg
from pyopt.dialects._shaped.reshape_ops import Groups, groups_of_sizes


def split_groups(op: linalg.Relayout) -> Groups:
    """For each plain dimension, those of the split tensor that it becomes."""
    return groups_of_sizes(1 + (axis in op.inner_dims_pos) for axis in range(op.plain_and_packed[0].rank))


def packing_order(op: linalg.Relayout) -> list[int]:
    """For each packed dimension, the one that it is in the split tensor."""
    groups = split_groups(op)
    outer = [groups[axis][0] for axis in op.outer_dims_perm or range(len(groups))]
    return outer + [groups[axis][1] for axis in op.inner_dims_pos]
