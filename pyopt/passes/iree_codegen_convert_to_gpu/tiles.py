"""Maps marked ops to the invocations of one workgroup."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import linalg, scf
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.tiling import Tileable
from pyopt.passes.iree_codegen_convert_to_gpu.barriers import insert_barriers
from pyopt.transforms.linalg_loops import lower_to_loops, outer_parallel_loops
from pyopt.transforms.mapping import distribution, launch
from pyopt.transforms.mapping.markers import COPY_TO_WORKGROUP_MEMORY, marker_of
from pyopt.transforms.mapping.workgroup_memory import distribute_copy


class _Tile(NamedTuple):
    loop: scf.Parallel
    copied: Sequence[Value]  # the operands, if this is a copy that the workgroup shares in one row

    @property
    def bounds(self) -> list[int | None]:
        """The most iterations along x, y and z, as far as the loop reaches."""
        return [Bounds().upper_bound(upper) for upper in reversed(self.loop.upper[: launch.DIMENSIONS])]


def map_to_workgroup(function: FunctionLike, ops: Sequence[Tileable], always_cyclic: bool, any_size: bool) -> None:
    insert_barriers(function, ops)
    tiles = [_lower(op) for op in ops]
    size = launch.workgroup_size(function)
    if not launch.in_executable(function):
        if not size:
            size = launch.covering_size([tile.bounds for tile in tiles if not tile.copied] or [[None]])
            launch.set_workgroup_size(function, size)
        if not launch.workgroup_count(function) and not launch.uses_workgroup_ids(function):
            launch.set_workgroup_count(function, [1])
    for tile in tiles:
        if tile.copied:
            distribute_copy(tile.loop, tile.copied, None if any_size else size)
        else:
            _distribute(tile, size, always_cyclic or any_size)


def _lower(op: Tileable) -> _Tile:
    is_shared_copy = isinstance(op, linalg.Copy) and marker_of(op) == COPY_TO_WORKGROUP_MEMORY
    if outer_parallel_loops(op):
        copied = op.operands if is_shared_copy else ()
        loop = lower_to_loops(op, parallel=True)[0]
    else:
        copied, loop = (), distribution.wrap_in_one_iteration(op)
        lower_to_loops(op, parallel=True)
    assert isinstance(loop, scf.Parallel)
    for inner in loop.walk(linalg.Structured):  # an op's scalar implementation may use them, as the fft's does
        lower_to_loops(inner, parallel=False)
    return _Tile(loop, copied)


def _distribute(tile: _Tile, size: Sequence[int] | None, always_cyclic: bool) -> None:
    covered = size is None or all(
        bound is not None and bound <= invocations for bound, invocations in zip(tile.bounds, size, strict=False)
    )
    # Along a dimension that the tile lacks, all invocations but the first must stay out of it.
    loop = distribution.fit_to_grid(tile.loop, launch.spanned_axes(size or ()))
    processors = distribution.processors_for(loop, distribution.local_invocations)
    if covered and not always_cyclic:
        distribution.distribute_one_each(loop, processors)
    else:
        distribution.distribute_cyclically(loop, processors)
