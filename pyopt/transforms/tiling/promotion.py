"""Lets a tile work on copies of its operands in workgroup memory."""

from collections.abc import Iterable

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import linalg, memref
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tile, Tileable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.markers import COPY_TO_WORKGROUP_MEMORY, set_marker
from pyopt.transforms.workgroup_memory import workgroup_space


def promote(op: Tileable, positions: Iterable[int]) -> None:
    """Copies these memref operands in ahead of `op`, and the outputs among them back after it.

    Each buffer holds the largest tile, and a partial tile uses its first corner.
    """
    first_output = len(op.operands) - len(op.outputs)
    for position in positions:
        original = op.operands[position]
        if position >= first_output:
            _check_owned(op, position)
        local = _emit_local_view(op, position)
        _emit_copy(Rewriter(op), original, local)
        op.set_operand(position, local)
        Rewriter().changed(op)
        if position >= first_output:
            _emit_copy(Rewriter.after(op), local, original)


def _check_owned(op: Tileable, position: int) -> None:
    """The whole part is copied back, so it must hold no element that belongs to another tile."""
    if isinstance(op, linalg.Structured) and op.indexing_maps[position].positions is None:
        raise op.error(f"can't promote operand #{position}: a tile writes only some of its part of that output")


def _emit_local_view(op: Tileable, position: int) -> Value:
    operand = op.operands[position]
    assert isinstance(operand.type, MemRefType)
    capacity = []
    for axis in range(operand.type.rank):
        if (bound := Bounds().upper_bound(Dimension(operand, axis))) is None:
            raise op.error(
                f"can't promote operand #{position}: workgroup memory needs a static size, "
                f"and dimension #{axis} has no known bound; tile the loops over it"
            )
        capacity.append(max(bound, 0))
    allocation = memref.Alloc.build(capacity, operand.type.element, workgroup_space())
    buffer = Rewriter(_outside_loops(op)).value(allocation)
    if operand.type.is_static:
        return buffer
    builder = Rewriter(op)
    sizes = []
    for axis, static in enumerate(operand.type.shape):
        size = Bounds().origin(Dimension(operand, axis))
        known = size.emit_size(builder) if isinstance(size, Dimension) else size
        sizes.append(builder.index(known) if static is None else static)  # the view keeps the operand's shape
    return Tile([0] * len(sizes), sizes).take(builder, buffer)


def _outside_loops(op: Op) -> Op:
    """Trips that run one after another can share a buffer."""
    while isinstance(parent := op.parent_op, RegionBranch):
        op = parent
    return op


def _emit_copy(builder: Builder, source: Value, target: Value) -> None:
    set_marker(builder.add(linalg.Copy.build([source], [target])), COPY_TO_WORKGROUP_MEMORY)
