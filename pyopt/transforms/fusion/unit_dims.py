"""Removes loops of one trip from `linalg.generic`, and dimensions of size 1 from its operands, pads and slices."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects._shaped.reshape_ops import Groups, groups_of_sizes
from pyopt.dialects._shaped.sizes import cast_to, merge_shapes, sizes_of
from pyopt.dialects._shaped.slice_ops import all_equal, static_part, with_constants
from pyopt.dialects.linalg.canonicalize import fills
from pyopt.dialects.tensor.canonicalize import creation, metadata
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape, TensorType, compatible_shapes
from pyopt.ir.tiling import Tile
from pyopt.ir.types import index
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.patterns import Outcome, Refusal, Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import always, canonicalizations_of, index_ops, make_generic
from pyopt.transforms.fusion.empties import empty_tensor_patterns
from pyopt.transforms.fusion.operands import read_outputs_as_inputs
from pyopt.transforms.result_dims import result_dim_patterns


def fold_unit_extent_dims(root: Op, control: Callable[[Op], bool] = always, *, by_slices: bool = False) -> None:
    apply_greedily(root, [*unit_dim_patterns(control, by_slices=by_slices), read_outputs_as_inputs])


def unit_dim_patterns(control: Callable[[Op], bool] = always, *, by_slices: bool = False) -> list[Rule]:
    """For the ops that `control` accepts. Operands lose their dimensions by reshapes, or else `by_slices`."""

    def unit_dims_of_generic(op: linalg.Generic, rewriter: Rewriter) -> Outcome:
        return drop_unit_loops(op, rewriter, by_slices) if control(op) else None

    def unit_dims_of_pad(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
        return _drop_unit_pad_dims(op, rewriter, by_slices) if control(op) else None

    def unit_dims_of_slice(op: tensor.ExtractSlice | tensor.SliceInsertion, rewriter: Rewriter) -> Op | None:
        return (
            _reduce_rank(op, rewriter)
            if 1 in op.part_type.shape and not op.part_type.encoding and control(op)
            else None
        )

    patterns: list[Rule] = [unit_dims_of_generic, unit_dims_of_pad]
    patterns += [fills.reshape_of_fill, fills.pad_of_fill, fills.element_of_fill]
    patterns += [creation.empty_of_constant_size, creation.cast_of_empty, metadata.dim_of_empty]
    if not by_slices:
        patterns += [unit_dims_of_slice, *canonicalizations_of(tensor.CollapseShape, tensor.ExpandShape)]
    return [*dict.fromkeys(patterns), *empty_tensor_patterns(), *result_dim_patterns()]


def drop_unit_loops(op: linalg.Generic, rewriter: Rewriter, by_slices: bool = False) -> Outcome:
    """A pattern that also drops each dimension of size 1 whose subscript is such a loop, or 0."""
    if not any(1 in linalg.shape_of(operand) for operand in op.operands):
        return None
    dimensions = op.loop_dimensions()
    kept = [loop for loop in range(op.loop_count) if dimensions[loop].static_size != 1]
    indices = [AffineDim(kept.index(loop)) if loop in kept else 0 for loop in range(op.loop_count)]
    subscripts = [map.substitute(indices) for map in op.indexing_maps]
    units = [
        [axis for axis, size in enumerate(linalg.shape_of(operand)) if size == 1 and own[axis].constant == 0]
        for operand, own in zip(op.operands, subscripts, strict=True)
    ]
    if not any(units):
        return None
    if not all(_can_drop(operand, by_slices) for operand, axes in zip(op.operands, units, strict=True) if axes):
        return Refusal("an operand has a layout or an encoding")
    unbounded = [_newly_plain(op, position, own, kept) for position, own in enumerate(subscripts)]
    if any(unbounded[len(op.inputs) :]):
        return Refusal("a loop would seem to cover a dimension of an output of which it writes only a part")

    operands, maps = [], []
    for operand, own, axes, shorter in zip(op.operands, subscripts, units, unbounded, strict=True):
        operand = _without(rewriter, operand, axes, by_slices)
        remaining = [axis for axis in range(len(own)) if axis not in axes]
        if shorter:
            ends = [shorter.get(axis, Dimension(operand, at)).emit_size(rewriter) for at, axis in enumerate(remaining)]
            operand = Tile([0] * len(ends), ends).take(rewriter, operand)
        operands.append(operand)
        maps.append(AffineMap.of(len(kept), 0, [own[axis] for axis in remaining]))
    count, iterators = len(op.inputs), [op.iterator_types[loop] for loop in kept]
    new = rewriter.add(make_generic(operands[:count], operands[count:], maps, iterators, op.body.take()))
    for asking in index_ops(new.body):
        with rewriter.at(asking.block, asking):
            is_kept = asking.dim in kept
            rewriter.replace(asking, linalg.Index(dim=kept.index(asking.dim)) if is_kept else rewriter.constant(0))
    tensors = [at for at in op.destination_positions if isinstance(op.operands[at].type, TensorType)]
    return [
        _restore(rewriter, result, units[at], op.operands[at] if by_slices else None)
        for result, at in zip(new.results, tensors, strict=True)
    ]


def _newly_plain(
    op: linalg.Generic, position: int, subscripts: Sequence[AffineExpr], kept: Sequence[int]
) -> dict[int, Dimension]:
    """By axis, the bound of a loop that is all that remains of a subscript, where the dimension may be longer."""
    found, shape = {}, linalg.shape_of(op.operands[position])
    for axis, (old, new) in enumerate(zip(op.indexing_maps[position].results, subscripts, strict=True)):
        if isinstance(new, AffineDim) and not isinstance(old, AffineDim):
            bound = op.loop_dimensions()[kept[new.position]]
            if shape[axis] is None or shape[axis] != bound.static_size:
                found[axis] = bound
    return found


def _can_drop(value: Value, by_slices: bool) -> bool:
    if isinstance(type := value.type, MemRefType):
        return type.strided is not None if by_slices else type.layout is None
    return isinstance(type, TensorType) and not type.encoding


def _groups(rank: int, units: Collection[int]) -> Groups:
    """Each dimension of size 1 joins the one before it, or if there is none, the one after."""
    starts = [axis for axis in range(rank) if axis not in units]
    edges = [0, *starts[1:], rank] if starts else []
    return groups_of_sizes(end - start for start, end in pairwise(edges))


def _without(builder: Builder, value: Value, units: Collection[int], by_slices: bool) -> Value:
    if not units:
        return value
    rank, is_tensor = len(linalg.shape_of(value)), isinstance(value.type, TensorType)
    if not by_slices:
        return builder.value((tensor if is_tensor else memref).CollapseShape.build(value, _groups(rank, units)))
    take = tensor.ExtractSlice.build if is_tensor else memref.SubView.build
    return builder.value(take(value, [0] * rank, sizes_of(builder, value), [1] * rank, units))


def _with_units(sizes: Sequence[StaticOrDynamic], units: Collection[int]) -> list[StaticOrDynamic]:
    others = iter(sizes)
    return [1 if axis in units else next(others) for axis in range(len(sizes) + len(units))]


def _restore(builder: Builder, value: Value, units: Collection[int], into: Value | None) -> Value:
    """Gives a tensor its dimensions of size 1 back: by a reshape, or by inserting it `into` one that has them."""
    if not units:
        return value
    sizes = _with_units(sizes_of(builder, value), units)
    if into:
        return Tile([0] * len(sizes), sizes).put(builder, value, into)
    type = TensorType(static_part(sizes), value.type.scalar)
    return builder.value(tensor.ExpandShape.build(value, _groups(len(sizes), units), type, sizes))


def _drop_unit_pad_dims(op: tensor.Pad, rewriter: Rewriter, by_slices: bool) -> Value | None:
    filler, shape = op.uniform_value, op.source.type.shape
    low, high = with_constants(op.mixed_low), with_constants(op.mixed_high)
    units = [axis for axis, size in enumerate(shape) if size == 1 and all_equal([low[axis], high[axis]], 0)]
    if not (units and filler and has_no_effects(op)) or op.source.type.encoding:
        return None
    inferred: Shape = tensor.padded_shape(shape, static_part(low), static_part(high))
    if not compatible_shapes(inferred, op.result.type.shape):
        return None
    axes, known = (
        [axis for axis in range(len(shape)) if axis not in units],
        merge_shapes(inferred, op.result.type.shape),
    )
    if op.body.defines(filler) and isinstance(filler.owner, Op):
        filler = rewriter.value(filler.owner.clone())
    body = Block([index] * len(axes), op.location)
    body.insert(op.body.entry.terminator.create([filler]))
    source, type = (
        _without(rewriter, op.source, units, by_slices),
        TensorType(tuple(known[at] for at in axes), filler.type),
    )
    pad = tensor.Pad.build(source, [low[at] for at in axes], [high[at] for at in axes], Region(body), type)
    pad.nofold = op.nofold
    padded, into = rewriter.value(pad), None
    if by_slices:
        into = rewriter.value(tensor.Empty.build(_with_units(sizes_of(rewriter, padded), units), filler.type))
    return cast_to(rewriter, _restore(rewriter, padded, units, into), op.result.type)


def _reduce_rank(op: tensor.ExtractSlice | tensor.SliceInsertion, rewriter: Rewriter) -> Op | None:
    """A slice can leave out its dimensions of size 1. Here each joins the next one, as in mlir-opt."""
    type, dropped = op.part_type, [axis for axis, size in enumerate(op.static_sizes) if size == 1]
    if static_part(op.part_sizes) != type.shape:  # older text may insert a tensor that is more static than its slice
        return None
    backwards = _groups(type.rank, [type.rank - 1 - axis for axis, size in enumerate(type.shape) if size == 1])
    groups = groups_of_sizes(map(len, reversed(backwards)))
    if isinstance(op, tensor.ExtractSlice):
        part = rewriter.value(tensor.ExtractSlice.build(op.source, *op.slice, dropped))
        return tensor.ExpandShape.build(part, groups, type, op.part_sizes)
    # Only insertions may stand in the terminator of a parallel loop.
    anchor = op.parent_op if isinstance(op, tensor.ParallelInsertSlice) and op.parent_op else op
    with rewriter.at(anchor.block, anchor):
        part = rewriter.value(tensor.CollapseShape.build(op.source, groups))
    return op.build(part, op.dest, *op.slice)
