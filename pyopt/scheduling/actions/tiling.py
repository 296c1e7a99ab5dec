"""Tiling, splitting and fusion."""

from collections.abc import Sequence

from pyopt.dialects import affine, arith, gpu, linalg, memref, scf, tensor, transform, vector
from pyopt.dialects.transform import ParameterType, Payload
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import FloatType, IntegerType
from pyopt.rewrite.patterns import CANONICALIZATIONS, Pattern, PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import Sizes, action, pattern_set, size_of
from pyopt.scheduling.interpreter import Interpreter
from pyopt.support.diagnostics import plural
from pyopt.transforms.linalg_loops import lower_to_loops
from pyopt.transforms.tiling import reductions, single
from pyopt.transforms.tiling import sizes as choices
from pyopt.transforms.tiling.nests import Nest, reordered_reductions
from pyopt.transforms.tiling.producers import covers_outputs, fuse_all_producers, fuse_into

Target = Tileable | tensor.Pad


@action
def tile_using_for(
    op: transform.TileUsingFor, target: Target, sizes: Sizes, interpreter: Interpreter
) -> tuple[Op | None, ...]:
    builder = Rewriter(target)
    for loop, size in enumerate(sizes):
        if any(op.scalable_sizes[loop : loop + 1]):
            sizes = sizes.copy()
            sizes[loop] = builder.value(arith.MulI(builder.index(size), builder.value(vector.VScale())))
    nest = _tile(target, sizes, op.interchange, interpreter)
    return nest.op, *_padded(nest.loops, len(op.loops))


def _tile(target: Target, sizes: Sequence[StaticOrDynamic], order: Sequence[int], interpreter: Interpreter) -> Nest:
    _note_order(target, sizes, order, interpreter)
    return single.tile_using_for(target, sizes, interchange=order)


def _note_order(
    target: Target, sizes: Sequence[StaticOrDynamic], order: Sequence[int], interpreter: Interpreter
) -> None:
    if isinstance(target, Tileable) and reordered_reductions(target, single.cuts_of(target, sizes, order)):
        interpreter.allow_reordering()


def _padded(loops: Sequence[Op], count: int) -> list[Op | None]:
    """A parameter that turns out to be 0 makes no loop."""
    return [*loops, *[None] * (count - len(loops))]


@action
def tile_using_forall(
    op: transform.TileUsingForall, target: Target, sizes: Sizes, num_threads: Sizes, interpreter: Interpreter
) -> tuple[Op, Op | None]:
    covers = covers_outputs(target)
    grid = single.tile_using_forall(target, sizes, num_threads=num_threads, mapping=op.mapping)
    if covers and grid.loop:
        interpreter.covering_loops.add(grid.loop)
    return grid.op, grid.loop


@action
def fuse(
    op: transform.Fuse, target: Target, sizes: Sizes, interchange: Sizes, interpreter: Interpreter
) -> tuple[Op | None, ...]:
    order, covers = [loop for loop in interchange if isinstance(loop, int)], covers_outputs(target)
    if len(order) < len(interchange):
        raise op.error("needs integers for its interchange")
    if op.use_forall:
        loop, tiled, *_ = single.tile_using_forall(target, sizes, interchange=order)
        loops: Sequence[Op] = [loop] if loop else []
    else:
        loops, tiled, *_ = _tile(target, sizes, order, interpreter)
    if loops:
        fuse_all_producers(tiled, loops[0], tiles_cover=covers, through_reshapes=op.apply_cleanup)
    return tiled, *_padded(loops, len(op.loops))


@action
def fuse_into_containing_op(
    op: transform.FuseIntoContainingOp, producers: list[Op], container: Op, interpreter: Interpreter
) -> tuple[list[Op], Op]:
    covers = container in interpreter.covering_loops
    fused, container = fuse_into(producers, container, tiles_cover=covers)
    if covers:
        interpreter.covering_loops.add(container)
    return fused, container


@action
def scalarize(op: transform.Scalarize, target: linalg.Structured, interpreter: Interpreter) -> Op:
    return _tile(target, [int(size is None) for size in target.static_loop_ranges], (), interpreter).op


@action
def convert_to_loops(op: transform.ConvertToLoops, target: Tileable) -> list[Op]:
    if not isinstance(target, linalg.Structured) and target.dialect == "linalg":
        raise target.error("has no scalar implementation, so it can't become loops")
    return lower_to_loops(target, parallel=False)


@action
def split(
    op: transform.Split, target: list[Tileable], dynamic_size: list[Payload], interpreter: Interpreter
) -> list[Op]:
    points = [size_of(op, item) for item in dynamic_size] if op.dynamic_size else [op.static_size] * len(target)
    if len(target) != (1 if op.multiway else len(points)):
        raise op.error(f"got {plural(len(target), 'op')} to split, and {plural(len(points), 'size')}")

    def cut(whole: Op, point: StaticOrDynamic) -> tuple[Op, Op | None]:
        assert isinstance(whole, Tileable)
        _note_order(whole, [*[0] * min(op.dimension, len(whole.iterator_types)), point], (), interpreter)
        return single.split(whole, op.dimension, point)

    if not op.multiway:
        pairs = list(map(cut, target, points))
        return [first for first, _ in pairs] + [rest for _, rest in pairs if rest]
    parts: list[Op] = []
    rest: Op | None = target[0]
    for point in points:
        if rest:
            first, rest = cut(rest, point)
            parts.append(first)
    return [*parts, rest] if rest else parts


@action
def multitile_sizes(op: transform.MultiTileSizes, target: Tileable) -> tuple[Payload, ...]:
    builder = Rewriter(target)
    trips = choices.emit_trips(builder, target, op.dimension)
    if not isinstance(op.result.type, ParameterType):
        return tuple(map(_defining_op, choices.emit_two_sizes(builder, trips, op.target_size, op.divisor)))
    if not (found := choices.two_sizes(_static(target, trips), op.target_size, op.divisor)):
        raise target.error(f"has {trips} trips, which no multiples of {op.divisor} make up")
    return tuple(map(IntegerAttr, found))


@action
def continuous_tile_sizes(op: transform.ContinuousTileSizes, target: Tileable) -> tuple[list[Payload], list[Payload]]:
    builder = Rewriter(target)
    trips = choices.emit_trips(builder, target, op.dimension)
    found = choices.emit_falling_sizes(builder, trips, op.target_size)
    if isinstance(op.result.type, ParameterType):
        chunks = [size * _static(target, count) for size, count in found]
        return [IntegerAttr(size) for size, _ in found], list(map(IntegerAttr, chunks))
    sizes = [builder.index(size) for size, _ in found]
    products = [choices.emit_product(builder, size, count) for size, (_, count) in zip(sizes, found, strict=True)]
    return list(map(_defining_op, sizes)), list(map(_defining_op, products))


def _static(target: Op, size: StaticOrDynamic) -> int:
    if not isinstance(size, int):
        raise target.error("has a dynamic size there, which no parameter can hold; ask for handles to ops")
    return size


def _defining_op(value: Value) -> Payload:
    assert isinstance(value.owner, Op)
    return value.owner


@action
def tile_reduction_using_for(op: transform.TileReductionUsingFor, target: linalg.Structured) -> tuple[Op | None, ...]:
    _check_results(op, target)
    return _handles(reductions.tile_reduction_using_for(target, op.tile_sizes, reduction_dims=op.reduction_dims))


@action
def tile_reduction_using_forall(
    op: transform.TileReductionUsingForall, target: linalg.Structured
) -> tuple[Op | None, ...]:
    _check_results(op, target)
    return _handles(
        reductions.tile_reduction_using_forall(
            target, op.tile_sizes, num_threads=op.num_threads, reduction_dims=op.reduction_dims, mapping=op.mapping
        )
    )


def _check_results(op: Op, target: linalg.Structured) -> None:
    if len(op.results) != (count := 2 * len(target.outputs) + 2):
        raise op.error(f"needs {count} results: a fill for each output, the tiled op, a merge for each, and the loop")


def _handles(partial: reductions.PartialReduction) -> tuple[Op | None, ...]:
    return *partial.fills, partial.op, *partial.merges, partial.loop


@action
def split_reduction(op: transform.SplitReduction, target: linalg.Structured) -> tuple[Payload, ...]:
    (fill,), split, (merge,), _ = reductions.split_reduction(
        target,
        op.split_factor,
        op.insert_split_dimension,
        inner_parallel=op.inner_parallel,
        by_scaling=op.use_scaling_algorithm,
        use_alloc=op.use_alloc,
    )
    return _defining_op(fill.operands[-1]), fill, split, merge


@action
def map_copy_to_threads(op: transform.MapCopyToThreads, target: linalg.Copy | tensor.Pad) -> tuple[Op | None, Op]:
    type = target.result.type if isinstance(target, tensor.Pad) else target.outputs[0].type
    assert isinstance(type, ShapedType)
    if not (type.is_static and 1 <= type.rank <= 3 and all(type.shape)):
        raise target.error("can be mapped to threads only with static sizes, in one to three dimensions")
    if not isinstance(element := type.element, IntegerType | FloatType):
        raise target.error(f"has elements of type '{element}', whose size isn't known")
    width = element.bit_width
    alignment = width if op.desired_bit_alignment % width else op.desired_bit_alignment
    if not (plan := choices.plan_copy(type.static_shape, width, op.total_num_threads, alignment)):
        raise target.error(f"has rows that are too long for {op.total_num_threads} threads; tile it first")
    mapping = [gpu.ThreadMapping.encode(f"linear_dim_{axis}") for axis in reversed(range(type.rank))]
    grid = single.tile_using_forall(target, num_threads=plan.threads, mapping=mapping)
    return grid.loop, grid.op


class _TilingCanonicalizations(PatternSet):
    _KINDS = (
        *(affine.MapOp, affine.For, scf.For, scf.Parallel, linalg.Structured),
        *(memref.SubView, memref.View, tensor.Cast, tensor.Empty, tensor.ExtractSlice, tensor.InsertSlice, tensor.Pad),
    )

    def for_op(self, kind: type[Op]) -> list[Pattern]:
        return CANONICALIZATIONS.for_op(kind) if issubclass(kind, self._KINDS) else []


@pattern_set
def tiling_canonicalization(op: transform.TilingCanonicalization) -> PatternSet:
    return _TilingCanonicalizations()
