"""Moves reshapes out from between structured ops, by giving the ops more loops.

A `tensor.collapse_shape` moves behind its consumer, and a `tensor.expand_shape` in front of its producer. Each loop
that the reshape splits becomes several, in the same place, so a reduction keeps its order.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.reshape_ops import Groups, collapse, groups_of_sizes
from pyopt.dialects._shaped.sizes import cast_to, expanded_sizes, size_of, sizes_of
from pyopt.dialects._shaped.slice_ops import static_part
from pyopt.dialects.affine import index_math
from pyopt.ir.affine_expr import AffineDim, AffineExpr, AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.rewrite.patterns import Outcome, Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import Control, has_one_use, index_ops, make_generic
from pyopt.transforms.named_ops import specialize

_Splits = Mapping[int, Sequence[StaticOrDynamic]]  # for each loop that is split, the bounds of its parts


def reshape_expansion_patterns(control: Control = has_one_use) -> list[Rule]:
    """`control` gets a collapse and its consumer, or a producer and its expansion."""

    def consumer_of_collapse(op: linalg.Structured, rewriter: Rewriter) -> Outcome:
        for position, input in enumerate(op.inputs):
            reshape = input.owner
            if (
                isinstance(reshape, tensor.CollapseShape)
                and _can_expand(op, position, reshape)
                and control(reshape, op)
            ):
                splits = _splits(op, position, reshape.reassociation, sizes_of(rewriter, reshape.source))
                return _expand(rewriter, op, splits, {position: reshape.source})
        return None

    def expansion_of_producer(reshape: tensor.ExpandShape, rewriter: Rewriter) -> Outcome:
        op = reshape.source.owner
        if not isinstance(op, linalg.Structured):
            return None
        position = op.tied_position(reshape.source.index)
        if not (_can_expand(op, position, reshape) and control(op, reshape)):
            return None
        if reshape.result.type.is_static:
            rewriter.start_at(op)
        elif not (has_one_use(op, reshape) and has_no_effects(op) and op.parent is reshape.parent):
            return None  # the op would have to wait for the sizes
        splits = _splits(op, position, reshape.reassociation, expanded_sizes(rewriter, reshape))
        results = _expand(rewriter, op, splits, {})
        expanded = _before_collapse(results[reshape.source.index])
        rewriter.replace(reshape, cast_to(rewriter, expanded, reshape.result.type))
        rewriter.replace(op, results)
        return True

    return [consumer_of_collapse, expansion_of_producer]


def _can_expand(op: linalg.Structured, position: int, reshape: tensor.CollapseShape | tensor.ExpandShape) -> bool:
    maps, types = op.indexing_maps, [type for type in op.operand_types if isinstance(type, TensorType)]
    if isinstance(op, linalg.IndexedGeneric) or not op.is_on_tensors or any(type.encoding for type in types):
        return False
    if any(map.positions is None for map in maps) or all(len(group) < 2 for group in reshape.reassociation):
        return False
    sizes = dict(zip(maps[position].results, linalg.shape_of(op.operands[position]), strict=True))
    shapes = [tuple(map(sizes.get, each.results)) for each in maps]
    return all(compatible_shapes(shape, linalg.shape_of(it)) for shape, it in zip(shapes, op.operands, strict=True))


def _splits(op: linalg.Structured, position: int, groups: Groups, sizes: Sequence[StaticOrDynamic]) -> _Splits:
    pairs = zip(op.indexing_maps[position].positions or (), groups, strict=True)
    return {loop: [sizes[axis] for axis in group] for loop, group in pairs if len(group) > 1}


def _expand(rewriter: Rewriter, op: linalg.Structured, splits: _Splits, ready: Mapping[int, Value]) -> list[Value]:
    """Builds the op with more loops, and gives its results in their old shapes. `ready` are expanded operands."""
    parts = groups_of_sizes(len(splits.get(loop, [1])) for loop in range(op.loop_count))
    iterators = [kind for kind, part in zip(op.iterator_types, parts, strict=True) for _ in part]
    operands, maps, groupings = [], [], []
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        loops = map.positions or ()
        groupings.append(groups_of_sizes(len(parts[loop]) for loop in loops))
        operands.append(ready.get(position) or _expand_operand(rewriter, operand, loops, splits, groupings[-1]))
        maps.append(AffineMap.projection(len(iterators), chain(*[parts[loop] for loop in loops])))
    count = len(op.inputs)
    new: Op
    if isinstance(op, linalg.Fill | linalg.Copy) and len(set(maps) - {AffineMap(len(iterators), 0, ())}) == 1:
        new = rewriter.add(op.on_operands(operands[:count], operands[count:]))
    else:
        new = generic = rewriter.add(
            make_generic(operands[:count], operands[count:], maps, iterators, op.payload().clone())
        )
        _join_indices(rewriter, generic.body, parts, splits)
        if isinstance(op, linalg.Transpose) and (named := specialize(generic)):
            rewriter.replace(generic, new := named)
    results = []
    for result, old, groups in zip(new.results, op.results, groupings[count:], strict=True):
        is_expanded = len(groups) < len(linalg.shape_of(result))
        collapsed = rewriter.value(tensor.CollapseShape.build(result, groups)) if is_expanded else result
        results.append(cast_to(rewriter, collapsed, old.type))
    return results


def _before_collapse(value: Value) -> Value:
    while isinstance(op := value.owner, tensor.Cast | tensor.CollapseShape):
        value = op.source
    return value


def _expand_operand(builder: Builder, operand: Value, loops: Sequence[int], splits: _Splits, groups: Groups) -> Value:
    if not any(loop in splits for loop in loops):
        return operand
    sizes = [size for axis, loop in enumerate(loops) for size in splits.get(loop) or [size_of(builder, operand, axis)]]
    return _emit_expansion(builder, operand, groups, sizes)


def _emit_expansion(builder: Builder, source: Value, groups: Groups, sizes: Sequence[StaticOrDynamic]) -> Value:
    shape: Shape = static_part(sizes)
    source = cast_to(builder, source, TensorType(collapse(shape, groups), source.type.scalar))
    return builder.value(tensor.ExpandShape.build(source, groups, TensorType(shape, source.type.scalar), sizes))


def _join_indices(rewriter: Rewriter, payload: Region, parts: Groups, splits: _Splits) -> None:
    """The payload must still see the indices of the loops as they were."""
    for index in index_ops(payload):
        loops, bounds = parts[index.dim], splits.get(index.dim, [1])
        formula: AffineExpr = AffineDim(0)
        for place in range(1, len(loops)):
            formula = formula * AffineSymbol(place - 1) + AffineDim(place)
        with rewriter.at(index.block, index):
            digits = [rewriter.value(linalg.Index(dim=loop)) for loop in loops]
            rewriter.replace(index, rewriter.index(index_math.apply(rewriter, formula, [*digits, *bounds[1:]])))


def expand_before_collapse(op: tensor.ExpandShape, rewriter: Rewriter) -> Value | None:
    """Swaps an expansion with a collapse of other dimensions, so that each can move on."""
    inner = op.source.owner
    if not (isinstance(inner, tensor.CollapseShape) and op.reassociation) or op.result.type.encoding:
        return None
    pairs = list(zip(inner.reassociation, op.reassociation, strict=True))
    if any(len(joined) > 1 < len(split) for joined, split in pairs) or op.source.type in (
        inner.source.type,
        op.result.type,
    ):
        return None
    before, after = sizes_of(rewriter, inner.source), expanded_sizes(rewriter, op)
    sizes: list[StaticOrDynamic] = []
    splitting: list[int] = []
    joining: list[int] = []
    for joined, split in pairs:
        if len(joined) > 1:
            sizes += [before[axis] for axis in joined]
            splitting += [1] * len(joined)
            joining.append(len(joined))
        else:
            sizes += [after[axis] for axis in split]
            splitting.append(len(split))
            joining += [1] * len(split)
    expanded = _emit_expansion(rewriter, inner.source, groups_of_sizes(splitting), sizes)
    collapsed = rewriter.value(tensor.CollapseShape.build(expanded, groups_of_sizes(joining)))
    return cast_to(rewriter, collapsed, op.result.type)
