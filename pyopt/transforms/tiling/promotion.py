"""Lets a tile work on copies of its operands, in workgroup memory or elsewhere."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import reduce
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, gpu, linalg, memref
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.dialects.gpu.spelling import barrier, workgroup_space
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tile, Tileable
from pyopt.ir.types import i8
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.markers import COPY_TO_WORKGROUP_MEMORY, set_marker
from pyopt.transforms.memrefs.allocations import bytes_of
from pyopt.transforms.padding.trips import can_zero, emit_zero, harmful_loops, zero_of


class Staged(NamedTuple):
    """Room for an operand. `part` has its shape, and lies in the first corner of `whole`."""

    part: Value
    whole: Value
    to_free: Value | None = None


Allocator = Callable[[Tileable, int], Staged]  # gets an op and the position of an operand
Copier = Callable[[Builder, Value, Value], object]  # gets the source and the target


def promote(
    op: Tileable,
    positions: Iterable[int],
    allocate: Allocator | None = None,
    copy: Copier | None = None,
    full_tiles: Collection[int] = (),
) -> None:
    """Copies these memref operands in ahead of `op`, and the outputs among them back after it.

    By default each buffer lies in workgroup memory and holds the largest tile. For the operands in `full_tiles`
    the op works on the whole buffer, filled up with zeros, if that leaves its results as they are.
    """
    allocate, copy, first_output = (
        allocate or allocate_in_memory,
        copy or _emit_marked_copy,
        len(op.operands) - len(op.outputs),
    )
    originals = {position: op.operands[position] for position in positions}
    for position, operand in originals.items():
        if not isinstance(operand.type, MemRefType):
            raise op.error(f"can't promote operand #{position}, which is no memref")
        if position >= first_output:
            _check_owned(op, position)
    full_tiles = [it for it in originals if it in full_tiles]
    full_tiles = full_tiles if full_tiles and _may_grow(op, full_tiles) else []
    staged = {position: allocate(op, position) for position in originals}
    before, after = Rewriter(op), Rewriter.after(op)
    for position in full_tiles:
        before.add(linalg.Fill.build([emit_zero(before, originals[position].type.scalar)], [staged[position].whole]))
    for position, room in staged.items():
        copy(before, originals[position], room.part)
        Rewriter().set_operand(op, position, room.whole if position in full_tiles else room.part)
        if position >= first_output:
            copy(after, room.part, originals[position])
    before.changed(op)
    for buffer in filter(None, (room.to_free for room in staged.values())):
        after.add(memref.Dealloc(buffer))


def _check_owned(op: Tileable, position: int) -> None:
    """The whole part is copied back, so it must hold no element that belongs to another tile."""
    if isinstance(op, linalg.Structured) and op.indexing_maps[position].positions is None:
        raise op.error(f"can't promote operand #{position}: a tile writes only some of its part of that output")


def _may_grow(op: Tileable, positions: Collection[int]) -> bool:
    """A loop that gains trips must gain as many in each operand, and they must change nothing."""
    if not isinstance(op, linalg.Structured) or not all(can_zero(op.operands[it].type.scalar) for it in positions):
        return False
    bounds, grown = Bounds(), set[int]()
    capacities: dict[int, set[int | None]] = defaultdict(set)
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        for axis, subscript in enumerate(map.results):
            size, is_full = Dimension(operand, axis), position in positions
            for loop in loops_in(subscript):
                capacities[loop].add(bounds.upper_bound(size) if is_full and isinstance(subscript, AffineDim) else None)
                grown |= {loop} if is_full and bounds.upper_bound(size) not in (None, bounds[size].number) else set()
    zeros = [zero_of(linalg.element_type_of(operand)) for operand in op.operands]
    agree = all(len(capacities[loop]) == 1 and None not in capacities[loop] for loop in grown)
    return agree and not harmful_loops(op, grown, zeros)


def allocate_in_memory(op: Tileable, position: int, space: str = "workgroup") -> Staged:
    """A buffer of static size in front of the loops around the op, in a GPU's workgroup or private memory."""
    operand = op.operands[position]
    assert isinstance(operand.type, MemRefType)
    capacity = []
    for axis in range(operand.type.rank):
        if (bound := Bounds().upper_bound(Dimension(operand, axis))) is None:
            raise op.error(
                f"can't promote operand #{position}: {space} memory needs a static size, "
                f"and dimension #{axis} has no known bound; tile the loops over it"
            )
        capacity.append(max(bound, 0))
    allocation: Op = memref.Alloc.build(capacity, operand.type.element, workgroup_space())
    if space == "private":
        allocation = memref.Alloca.build(capacity, operand.type.element, gpu.AddressSpace.encode(space))
    buffer = Rewriter(_outside_loops(op)).value(allocation)
    if operand.type.is_static:
        return Staged(buffer, buffer)
    builder = Rewriter(op)
    sizes = []
    for axis, static in enumerate(operand.type.shape):
        size = Bounds().origin(Dimension(operand, axis))
        known = size.emit_size(builder) if isinstance(size, Dimension) else size
        sizes.append(builder.index(known) if static is None else static)  # the view keeps the operand's shape
    return Staged(Tile([0] * len(sizes), sizes).take(builder, buffer), buffer)


def _outside_loops(op: Op) -> Op:
    """Trips that run one after another can share a buffer."""
    while isinstance(parent := op.parent_op, RegionBranch):
        op = parent
    return op


def allocate_bytes(
    op: Tileable,
    position: int,
    *,
    on_stack: bool = False,
    space: Attribute | None = None,
    alignment: int | None = None,
    exact: bool = False,
) -> Staged:
    """A view of a buffer of bytes next to the op. It holds the largest tile if one is known, unless it is `exact`."""
    builder, operand = Rewriter(op), op.operands[position]
    if (width := bytes_of(operand.type.scalar)) is None:
        raise op.error(f"can't promote operand #{position}: the size of '{operand.type.scalar}' isn't known")
    sizes = [builder.index(size) for size in sizes_of(builder, operand)]
    bounds = [None if exact else Bounds().upper_bound(size) for size in sizes]
    capacity = [
        size if bound is None else builder.constant(max(bound, 0)) for size, bound in zip(sizes, bounds, strict=True)
    ]
    total = reduce(lambda *pair: add_folded(builder, arith.MulI(*pair)), [*capacity, builder.constant(width)])
    allocation = (memref.Alloca if on_stack else memref.Alloc).build(with_constants([total]), i8, space)
    allocation.alignment = alignment
    buffer, type = builder.value(allocation), MemRefType((None,) * len(sizes), operand.type.scalar, None, space)
    whole = builder.value(memref.View(buffer, builder.constant(0), capacity, result=type))
    return Staged(Tile([0] * len(sizes), sizes).take(builder, whole), whole, None if on_stack else buffer)


def emit_copy(builder: Builder, source: Value, target: Value) -> Op:
    return builder.add(linalg.Copy.build([source], [target]))


def emit_copy_between_barriers(builder: Builder, source: Value, target: Value) -> None:
    builder.add(barrier())
    builder.add(memref.Copy(source, target))
    builder.add(barrier())


def _emit_marked_copy(builder: Builder, source: Value, target: Value) -> None:
    set_marker(emit_copy(builder, source, target), COPY_TO_WORKGROUP_MEMORY)
