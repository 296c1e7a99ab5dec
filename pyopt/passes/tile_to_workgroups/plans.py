"""Decides how an op is cut up among workgroups and invocations."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import linalg, linalg_ext
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import ScalarType
from pyopt.support.diagnostics import CompileError
from pyopt.transforms.linalg_loops import outer_parallel_loops, writes_apart
from pyopt.transforms.mapping.launch import DIMENSIONS
from pyopt.transforms.vectorization import can_vectorize

_USUAL_INVOCATIONS = 64
_CONTRACTION_SIDE = 8  # of an invocation's tile, and of the workgroup
_MANY_COLUMNS = 256  # enough to keep a device busy with tiles of twice the width
_VECTOR_LANES = 4

# What every Vulkan device allows.
_LARGEST_WORKGROUP = (128, 128, 64)
_MOST_INVOCATIONS = 128
_WORKGROUP_BYTES = 16 * 1024


class Plan(NamedTuple):
    """Each tile has a size for every loop of the op, which is 0 if the loop stays whole."""

    loops: list[int]  # those that invocations share, outermost first; the last goes to x
    workgroup_tile: list[int]
    invocation_tile: list[int]
    workgroup_size: list[int]


def plan_tiles(
    op: linalg.Structured | linalg_ext.Reverse, per_group: Sequence[int], per_invocation: Sequence[int], tall: bool
) -> Plan:
    """`per_group` and `per_invocation` are the sizes that the user asked for, if any."""
    extents = _extents(op)
    independent = [loop for loop in range(len(extents)) if writes_apart(op, loop)]
    divisible = [loop for loop in independent if _can_cut(op, loop)]
    if len(divisible) < len(independent) <= DIMENSIONS and independent == outer_parallel_loops(op):
        loops, per_invocation = independent, ()  # invocations can share points even where there are no tiles
    else:
        long = [loop for loop in divisible if extents[loop] > 1]
        longest, innermost = sorted(long[:-1], key=extents.__getitem__)[1 - DIMENSIONS :], long[-1:]
        loops = sorted([*longest, *innermost])
        per_invocation = per_invocation or _default_invocation_tile(op, longest, innermost, tall)

    invocation_tile = [1 if loop in divisible else 0 for loop in range(len(extents))]
    for loop, size in zip(reversed(loops), reversed(per_invocation), strict=False):
        invocation_tile[loop] = min(size, extents[loop])

    workgroup_tile, workgroup_size = [0] * len(extents), [1] * DIMENSIONS
    for axis, loop in enumerate(reversed(loops)):
        step, invocations_so_far = invocation_tile[loop] or 1, math.prod(workgroup_size)
        if per_group:
            wanted = per_group[-1 - axis] if axis < len(per_group) else step
        elif axis == 0 and len(per_invocation) > 1:
            wanted = step * _CONTRACTION_SIDE
        else:
            wanted = step * (_USUAL_INVOCATIONS // invocations_so_far)
        size = min(wanted, extents[loop])
        needed = -(-size // step)
        workgroup_size[axis] = min(needed, _LARGEST_WORKGROUP[axis], _MOST_INVOCATIONS // invocations_so_far)
        workgroup_tile[loop] = size if loop in divisible else 0
    return Plan(loops, workgroup_tile, invocation_tile, workgroup_size)


def _extents(op: linalg.Structured | linalg_ext.Reverse) -> list[int]:
    if None in op.static_loop_ranges:
        raise op.error("needs static shapes for default tile sizes; use --tile")
    return [extent or 1 for extent in op.static_loop_ranges]


def _can_cut(op: Tileable, loop: int) -> bool:
    try:
        op.check_tile_size(loop, 1)
    except CompileError:
        return False
    return True


def _default_invocation_tile(
    op: Tileable, outer: Sequence[int], innermost: Sequence[int], tall: bool
) -> tuple[int, ...]:
    """A square tile of a contraction uses each element that it loads many times."""
    if not isinstance(op, linalg.Structured):
        return ()
    last_two = [*sorted(outer)[-1:], *innermost]
    is_contraction = "reduction" in op.iterator_types and all(_inputs_shared_along(op, [loop]) for loop in last_two)
    if outer and is_contraction and can_vectorize(op, last_two):
        extents, doubled = [_extents(op)[loop] for loop in last_two], 2 * _CONTRACTION_SIDE
        if tall and all(extent >= _MANY_COLUMNS and extent % doubled == 0 for extent in extents):
            return doubled, doubled  # with a ragged edge, a driver would take very long to compile it
        is_wide = extents[-1] >= _MANY_COLUMNS
        return _CONTRACTION_SIDE, _CONTRACTION_SIDE * (2 if is_wide else 1)
    return (_VECTOR_LANES,) if can_vectorize(op, innermost) else ()


def _inputs_shared_along(op: linalg.Structured, loops: Sequence[int]) -> list[int]:
    """The positions of the inputs that are read, and that one of the loops doesn't move over."""
    return [
        position
        for position, (input, map) in enumerate(zip(op.inputs, op.indexing_maps, strict=False))
        if isinstance(input.type, MemRefType) and op.element_arguments[position].users
        if any(all(loop not in loops_in(subscript) for subscript in map.results) for loop in loops)
    ]


def plan_promotion(op: linalg.Structured, plan: Plan, depth: int) -> list[int]:
    """The inputs to stage in workgroup memory. The plan gets a tile of the outermost reduction loop to match."""
    sequential = [loop for loop in range(op.loop_count) if not writes_apart(op, loop)]
    shared = _inputs_shared_along(op, plan.loops)
    is_linear_nest = all(_can_cut(op, loop) for loop in range(op.loop_count))
    if not (sequential and shared and is_linear_nest) or op.is_independent(sequential[0]):
        return []
    if not all(isinstance(linalg.element_type_of(op.inputs[position]), ScalarType) for position in shared):
        return []
    tile = list(plan.workgroup_tile)
    while depth:
        tile[sequential[0]] = depth
        if sum(_staged_bytes(op, position, tile) for position in shared) <= _WORKGROUP_BYTES:
            plan.workgroup_tile[:] = tile
            return shared
        depth //= 2
    return []


def _staged_bytes(op: linalg.Structured, position: int, tile: Sequence[int]) -> int:
    """No less than a tile's part of an operand takes. A device may widen narrow elements to 32 bits."""
    last_trip = [min(size or extent, extent) - 1 for size, extent in zip(tile, _extents(op), strict=True)]
    operand, elements = op.operands[position], 1
    for subscript, whole in zip(op.indexing_maps[position].results, linalg.shape_of(operand), strict=True):
        is_cut = any(tile[loop] for loop in loops_in(subscript))
        last = subscript.evaluate(last_trip) or 0
        elements *= last + 1 if is_cut else whole or 0
    element = linalg.element_type_of(operand)
    assert isinstance(element, ScalarType)
    return elements * max(element.bit_width // 8, 4)
