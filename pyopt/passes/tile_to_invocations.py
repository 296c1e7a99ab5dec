"""Cuts a workgroup's tile into smaller ones, and shares these out among its invocations.

    linalg.matmul {pyopt.invocation_loops = array<i64: 0, 1>, pyopt.invocation_tile = array<i64: 8, 8, 0>}
        ins(%a, %b) outs(%c : memref<64x64xf32>)

becomes

    scf.for %i = %thread_id_y_times_8 to %c64 step %block_dim_y_times_8 {
      scf.for %j = %thread_id_x_times_8 to %c64 step %block_dim_x_times_8 {
        linalg.matmul {__internal_linalg_transform__ = "vectorize"} ins(%rows, %columns) outs(%part : memref<8x8xf32>)

It takes the ops that have both attributes, which `--tile-to-workgroups` sets. The last of the listed loops goes
to x, the others to y and z. The workgroup may have any size along these axes, and must have 1 along the rest.

A tile that `--vectorize-tiles` would not take becomes loops. A barrier follows an op on workgroup memory.
"""

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Bounds
from pyopt.dialects import gpu, linalg
from pyopt.dialects.gpu.spelling import barrier
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import IntegerType
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.linalg_loops import lower_to_loops
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.distribution import local_invocations
from pyopt.transforms.mapping.legality import check_points_apart
from pyopt.transforms.mapping.markers import INVOCATION_LOOPS, INVOCATION_TILE, VECTORIZE, set_marker
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory
from pyopt.transforms.tiling import Distribution, tile
from pyopt.transforms.vectorization import vector_loops


@define_pass(title="TileToInvocationsPass")
def tile_to_invocations(function: FunctionLike) -> bool:
    ops = [op for op in function.walk(Tileable) if INVOCATION_TILE in op.attributes]
    for op in ops:
        _distribute(function, op, _take_numbers(op, INVOCATION_TILE), _take_numbers(op, INVOCATION_LOOPS))
    if ops:
        launch.state_distinct_buffers(function)
        apply_greedily(function)
    return bool(ops)


def _take_numbers(op: Tileable, name: str) -> tuple[int, ...]:
    numbers = op.attributes.get(name)
    if not (isinstance(numbers, DenseArrayAttr) and isinstance(numbers.element, IntegerType)):
        raise op.error(f"needs an array of integers as its '{name}'")
    Rewriter().set_attribute(op, name, None)
    return numbers.values


def _distribute(function: FunctionLike, op: Tileable, sizes: tuple[int, ...], loops: tuple[int, ...]) -> None:
    shareable = [loop for loop, size in enumerate(sizes[: len(op.iterator_types)]) if size and op.is_independent(loop)]
    are_in_order = [loop for loop in shareable if loop in loops] == list(loops)
    if op.has_tensors or len(loops) > len(gpu.DIMENSIONS) or not are_in_order:
        raise op.error(f"must work on memrefs, with up to three tiled parallel loops in order in '{INVOCATION_LOOPS}'")
    check_points_apart(op, Aliasing(function, as_mapped=True))
    if any(map(is_workgroup_memory, op.operands)):
        Rewriter.after(op).add(barrier())
    divisors = [Bounds()[loop.upper].divisor for loop in op.loop_ranges(Rewriter(op))]
    nest = tile(op, sizes, Distribution(local_invocations, loops))
    for extent, size, divisor in zip(nest.tile.sizes, sizes, divisors, strict=False):
        if size and divisor % size == 0 and isinstance(extent, Value):  # even a partial tile splits into whole ones
            rewriter = Rewriter(nest.loops[0])
            rewriter.replace_uses(extent, rewriter.constant(size))
    assert isinstance(nest.op, Tileable)
    if isinstance(nest.op, linalg.Structured) and vector_loops(nest.op):
        set_marker(nest.op, VECTORIZE)
    else:
        lower_to_loops(nest.op, parallel=False)
