"""Makes a reduction parallel: several partial results start from the neutral element, and are combined at the end.

This reorders the reduction, so floats may round differently. As in mlir-opt, a partial sum starts from +0.0.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyopt.dialects import arith, bufferization, linalg, scf, tensor
from pyopt.dialects._shaped.reshape_ops import groups_of_sizes
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects._shaped.slice_ops import static_part
from pyopt.dialects.affine import index_math
from pyopt.dialects.arith.reductions import ATOMIC_KINDS, neutral_element
from pyopt.ir.affine_expr import AffineDim, AffineExpr, AffineSymbol
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects, is_dead
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic, split_mixed
from pyopt.ir.interfaces.flags import fast_math_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tile, Tiled
from pyopt.ir.types import FloatType, i1
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.tiling.forall import emit_ceildiv, emit_forall
from pyopt.transforms.tiling.nests import Work, emit_nest
from pyopt.transforms.tiling.single import check_mapping, cuts_of

_OVERFLOW = "overflowFlags"


class PartialReduction(NamedTuple):
    """What took the place of a reduction. There is a fill and a merge for each of its results."""

    fills: list[Op]
    op: Op
    merges: list[Op]
    loop: scf.For | scf.Forall | None  # the outermost


def tile_reduction_using_for(
    op: linalg.Structured, sizes: Sequence[StaticOrDynamic], *, reduction_dims: Sequence[int] = ()
) -> PartialReduction:
    """Each position in a tile gets a partial result, so that a tile's work is parallel along `reduction_dims`.

    By default those are all reduction loops that are tiled.
    """
    cuts = cuts_of(op, sizes)
    loops, combiners, builder = _split_loops(op, cuts, reduction_dims), _combiners(op), Rewriter(op)
    whole = Work.of(op, builder)
    fills = _emit_fills(builder, op, combiners, whole.bounds, [cuts[loop] for loop in loops])
    extra = tuple(map(AffineDim, loops))

    def emit(builder: Builder, tile: Tile, partials: Sequence[Value]) -> Tiled:
        copy, parts = _emit_tile(builder, op, tile)
        parts = [Tile([*it.offsets, *[0] * len(loops)], [*it.sizes, *(tile.sizes[at] for at in loops)]) for it in parts]
        maps = [it.replace(results=it.results + extra) for it in copy.indexing_maps[len(copy.inputs) :]]
        outputs = [part.take(builder, partial) for part, partial in zip(parts, partials, strict=True)]
        kinds = ["parallel" if loop in loops else kind for loop, kind in enumerate(op.iterator_types)]
        new = _emit_generic(
            builder, copy, copy.inputs, outputs, [*copy.indexing_maps[: len(copy.inputs)], *maps], kinds
        )
        return _in_place_of(builder, copy, new, parts, partials)

    nest = emit_nest(builder, Work(whole.bounds, [fill.result for fill in fills], emit), cuts)
    return PartialReduction(fills, nest.op, _merge(builder, op, combiners, nest.results, len(loops)), nest.loops[0])


def tile_reduction_using_forall(
    op: linalg.Structured,
    sizes: Sequence[StaticOrDynamic] = (),
    *,
    num_threads: Sequence[StaticOrDynamic] = (),
    reduction_dims: Sequence[int] = (),
    mapping: Sequence[Attribute] = (),
) -> PartialReduction:
    """Each tile gets a partial result. The tiles have these sizes, or there are that many."""
    if sizes and num_threads:
        raise op.error("can be tiled by sizes or by numbers of threads, but not by both")
    cuts = cuts_of(op, sizes or num_threads)
    check_mapping(op, cuts, mapping)
    loops, combiners, builder = _split_loops(op, cuts, reduction_dims), _combiners(op), Rewriter(op)
    for loop in cuts:
        if loop not in loops and any(op.walked_axis(at, loop) is None for at in op.destination_positions):
            raise op.error(f"can't run the tiles of loop #{loop} in parallel unless it is among the reduction_dims")
    whole = Work.of(op, builder)
    counts = [emit_ceildiv(builder, whole.bounds[loop], cuts[loop]) if sizes else cuts[loop] for loop in loops]
    fills = _emit_fills(builder, op, combiners, whole.bounds, counts)

    def emit(builder: Builder, tile: Tile, partials: Sequence[Value]) -> Tiled:
        slots: list[StaticOrDynamic] = [builder.block.arguments[list(cuts).index(loop)] for loop in loops]
        if sizes:
            quotient = AffineSymbol(0) // AffineSymbol(1)
            slots = [index_math.apply(builder, quotient, [tile.offsets[loop], cuts[loop]]) for loop in loops]
        copy, parts = _emit_tile(builder, op, tile)
        parts = [Tile([*it.offsets, *slots], [*it.sizes, *[1] * len(loops)]) for it in parts]
        outputs = [_take_slot(builder, part, it, len(loops)) for part, it in zip(parts, partials, strict=True)]
        new = builder.add(copy.on_operands(copy.inputs, outputs))
        _allow_wrapping(new)
        return _in_place_of(builder, copy, new, parts, partials)

    work = Work(whole.bounds, [fill.result for fill in fills], emit)
    grid = emit_forall(builder, work, cuts, mapping, counts_tiles=not sizes, by_offsets=bool(sizes))
    return PartialReduction(fills, grid.op, _merge(builder, op, combiners, grid.results, len(loops)), grid.loop)


def _split_loops(op: linalg.Structured, cuts: Mapping[int, StaticOrDynamic], chosen: Sequence[int]) -> list[int]:
    tiled = [loop for loop in cuts if op.iterator_types[loop] != "parallel"]
    if not tiled or not set(chosen) <= set(tiled) or len(set(chosen)) < len(chosen):
        raise op.error("needs a size other than 0 for a reduction loop, and for each that is to have partial results")
    return list(chosen or tiled)


def _emit_tile(builder: Builder, op: linalg.Structured, tile: Tile) -> tuple[linalg.Structured, list[Tile]]:
    """The ordinary work of a tile, as a model, and its part of each output."""
    copy, updated = op.emit_tile(builder, tile, op.outputs)
    assert isinstance(copy, linalg.Structured)
    parts = []
    for value in updated:
        if isinstance(insert := value.owner, tensor.InsertSlice):
            parts.append(Tile(insert.mixed_offsets, insert.mixed_sizes))
            Rewriter().erase(insert)
        else:
            sizes = sizes_of(builder, op.outputs[value.index])
            parts.append(Tile([0] * len(sizes), sizes))
    return copy, parts


def _take_slot(builder: Builder, part: Tile, partial: Value, added: int) -> Value:
    rank = len(part.sizes)
    return builder.value(tensor.ExtractSlice.build(partial, *part, [1] * rank, range(rank - added, rank)))


def _in_place_of(
    builder: Builder, model: linalg.Structured, new: Op, parts: list[Tile], wholes: Sequence[Value]
) -> Tiled:
    slices = [output.owner for output in model.outputs]
    Rewriter().erase(model)
    for op in slices:
        if isinstance(op, tensor.ExtractSlice) and op.parent is new.parent and is_dead(op):
            Rewriter().erase(op)
    return Tiled(new, [part.put(builder, *pair) for part, *pair in zip(parts, new.results, wholes, strict=True)])


def _emit_fills(
    builder: Builder,
    op: linalg.Structured,
    combiners: Sequence[Op],
    bounds: Sequence[StaticOrDynamic],
    counts: Sequence[StaticOrDynamic],
) -> list[Op]:
    """The partial results lie along new last dimensions."""
    fills = []
    for output, map, combiner in zip(op.outputs, op.indexing_maps[len(op.inputs) :], combiners, strict=True):
        sizes = sizes_of(builder, output) if map.positions is None else [bounds[loop] for loop in map.positions]
        empty = builder.value(tensor.Empty.build([*sizes, *counts], combiner.result.type))
        fills.append(_emit_fill(builder, combiner, empty))
    return fills


def _merge(
    builder: Rewriter, op: linalg.Structured, combiners: Sequence[Op], partials: Sequence[Value], added: int
) -> list[Op]:
    merges: list[Op] = []
    for partial, output, combiner in zip(partials, op.outputs, combiners, strict=True):
        rank = len(linalg.shape_of(output))
        axes, body = tuple(range(rank, rank + added)), _combining_body(combiner)
        merges.append(
            builder.add(linalg.Reduce([partial], [output], result_tensors=[output.type], dimensions=axes, body=body))
        )
    builder.replace(op, [merge.result for merge in merges])
    return merges


def split_reduction(
    op: linalg.Structured,
    factor: int,
    position: int = 0,
    *,
    inner_parallel: bool = False,
    by_scaling: bool = False,
    use_alloc: bool = False,
) -> PartialReduction:
    """Splits the one reduction loop into a parallel loop of `factor` trips and a reduction, without tiling.

    The parallel loop is the outer one unless `inner_parallel`, and the partial results lie along axis `position`.
    The inputs are reshaped. `by_scaling` changes their subscripts instead, and `factor` counts the reduction's trips.
    """
    loop, trips = _checked_loop(op, factor, position)
    (combiner,), builder = _combiners(op), Rewriter(op)
    added = loop + 1 if inner_parallel and not by_scaling else loop if by_scaling else position
    dims = list(affine_dims(op.loop_count + 1))
    parallel = dims.pop(added)
    pair = [dims[loop], parallel] if inner_parallel and not by_scaling else [parallel, dims[loop]]
    count = trips // factor if by_scaling else factor
    extents = [count if dim is parallel else trips // count for dim in pair]
    inputs, subscripts = list(op.inputs), [list(map.substitute(dims)) for map in op.indexing_maps]
    if by_scaling:
        scaled = [pair[0] * factor + pair[1] if at == loop else dim for at, dim in enumerate(dims)]
        subscripts[:-1] = [*(list(map.substitute(scaled)) for map in op.indexing_maps[:-1]), pair]
        inputs.append(builder.value(tensor.Empty.build(extents, i1)))  # only to give the two loops their bounds
    else:
        for at, input in enumerate(inputs):
            inputs[at], subscripts[at] = _expand(builder, input, subscripts[at], dims[loop], pair, extents)
    subscripts[-1].insert(position, parallel)
    sizes = sizes_of(builder, op.outputs[0])
    sizes.insert(position, count)
    type = TensorType(static_part(sizes), combiner.result.type)
    room = (bufferization.AllocTensor if use_alloc else tensor.Empty)(split_mixed(sizes)[0], result=type)
    fill = _emit_fill(builder, combiner, builder.value(room))
    kinds = [*op.iterator_types[:added], "parallel", *op.iterator_types[added:]]
    split = _emit_generic(
        builder, op, inputs, [fill.result], [AffineMap.of(len(kinds), 0, it) for it in subscripts], kinds
    )
    builder.replace(op, merge := _combination(split.result, op.outputs[0], position, combiner))
    return PartialReduction([fill], split, [merge], None)


def _checked_loop(op: linalg.Structured, factor: int, position: int) -> tuple[int, int]:
    """The reduction loop, and its trips."""
    loops = [loop for loop, kind in enumerate(op.iterator_types) if kind != "parallel"]
    if len(loops) != 1 or len(op.outputs) != 1:
        raise op.error("can be split only if it has one reduction loop and one output")
    if factor < 2 or not (trips := op.static_loop_ranges[loops[0]]) or trips % factor:
        raise op.error(f"can't be split by {factor}: the factor must be above 1, and divide a static number of trips")
    if not 0 <= position <= min(len(linalg.shape_of(op.outputs[0])), op.loop_count):
        raise op.error(f"has no place #{position} in its output for the partial results")
    reduced = AffineDim(loops[0])
    is_mixed = any(it is not reduced and reduced in it.walk() for map in op.indexing_maps for it in map.results)
    if is_mixed or reduced in op.indexing_maps[-1].results or op.walk(linalg.Index):
        raise op.error("can be split only if its reduction loop is a plain subscript of inputs, and no index is read")
    return loops[0], trips


def _expand(
    builder: Builder, input: Value, old: list[AffineExpr], loop: AffineExpr, pair: list[AffineExpr], extents: list[int]
) -> tuple[Value, list[AffineExpr]]:
    """An input whose axes along `loop` each become two, with its new subscripts."""
    if loop not in old:
        return input, old
    spans = [extents if it is loop else [size] for it, size in zip(old, sizes_of(builder, input), strict=True)]
    sizes: list[StaticOrDynamic] = [size for span in spans for size in span]
    type = TensorType(static_part(sizes), input.type.scalar)
    expanded = builder.value(tensor.ExpandShape.build(input, groups_of_sizes(map(len, spans)), type, sizes))
    return expanded, [new for it in old for new in (pair if it is loop else [it])]


def _combination(partial: Value, output: Value, position: int, combiner: Op) -> linalg.Generic:
    rank = len(linalg.shape_of(partial))
    return linalg.Generic(
        [partial],
        [output],
        result_tensors=[output.type],
        indexing_maps=(
            AffineMap.identity(rank),
            AffineMap.projection(rank, [*range(position), *range(position + 1, rank)]),
        ),
        iterator_types=tuple("reduction" if axis == position else "parallel" for axis in range(rank)),
        body=_combining_body(combiner),
    )


# The ops that combine elements.


def _combiners(op: linalg.Structured) -> list[Op]:
    """For each output, the one op that adds an element to it."""
    if not (op.is_on_tensors and has_no_effects(op)):
        raise op.error("can have partial results only if it works on tensors, and has no effects")
    found, payload = [], op.payload().entry
    for position, new in enumerate(payload.terminator.operands):
        combiner = payload.arguments[position - len(op.outputs)].sole_user
        if not (combiner and type(combiner) in ATOMIC_KINDS.values() and combiner.result is new and new.sole_user):
            raise op.error(f"doesn't combine output #{position} by one op that has a neutral element, as a sum does")
        found.append(combiner)
    return found


def _emit_fill(builder: Builder, combiner: Op, room: Value) -> Op:
    """Where the op's flags make an infinity or a NaN poison, the next best number stands in."""
    kind, type = combiner.__class__, combiner.result.type
    neutral = 0.0 if kind is arith.AddF and "nsz" in fast_math_of(combiner) else neutral_element(kind, type)
    if isinstance(type, FloatType):
        assert isinstance(combiner, arith.FloatBinary)
        if math.isnan(neutral) and "nnan" in combiner.fastmath:
            neutral = -math.inf if kind is arith.MaxNumF else math.inf
        if math.isinf(neutral) and "ninf" in combiner.fastmath:
            neutral = math.copysign(type.format.decode(type.format.encode(math.inf) - 1), neutral)
    return builder.add(linalg.Fill.build([builder.constant(neutral, type)], [room]))


def _combining_body(combiner: Op) -> Region:
    body = Block([combiner.result.type] * 2)
    step = Builder(body).add(combiner.create(body.arguments, combiner.result_types, combiner.attributes))
    step.set_attribute(_OVERFLOW, None)
    body.insert(linalg.Yield(step.results))
    return Region(body)


def _allow_wrapping(op: linalg.Structured) -> None:
    """A partial sum may overflow where the whole one didn't."""
    for value in op.body.entry.terminator.operands:
        if isinstance(value.owner, Op):
            Rewriter().set_attribute(value.owner, _OVERFLOW, None)


def _emit_generic(
    builder: Builder,
    model: linalg.Structured,
    inputs: Sequence[Value],
    outputs: Sequence[Value],
    maps: Sequence[AffineMap],
    kinds: Sequence[str],
) -> linalg.Generic:
    """An op with the payload of `model`, which ignores any further inputs."""
    old = model.payload().clone().entry
    body = Block([linalg.element_type_of(value) for value in [*inputs, *outputs]])
    Rewriter().move_to(body).inline(old, [*body.arguments[: len(model.inputs)], *body.arguments[len(inputs) :]])
    types, body_region = linalg.tensor_types(outputs), Region(body)
    new = linalg.Generic(
        inputs, outputs, result_tensors=types, indexing_maps=tuple(maps), iterator_types=tuple(kinds), body=body_region
    )
    _allow_wrapping(new)
    return builder.add(new)
