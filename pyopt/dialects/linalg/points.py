"""The work of a structured op on memrefs at one point of its loops."""

from collections.abc import Sequence
from functools import reduce

from pyopt.dialects import affine, arith, linalg, memref, scf
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import point_emitters


@point_emitters.add
def emit_point(op: linalg.Structured, builder: Builder, indices: Sequence[Value]) -> None:
    """Emits what `op` does at one point: it loads an element of each operand, runs the payload, and stores."""
    maps, payload = op.indexing_maps, op.payload().entry
    elements = []
    for position, (operand, map) in enumerate(zip(op.operands, maps, strict=True)):
        if not isinstance(operand.type, MemRefType):
            elements.append(operand)
        elif padding := op.padding_value(position):
            elements.append(_load_padded(builder, operand, map, indices, padding))
        else:
            elements.append(builder.value(memref.Load(operand, _subscripts(builder, map, indices))))
    arguments = [*indices, *elements] if isinstance(op, linalg.IndexedGeneric) else elements
    mapping = dict(zip(payload.arguments, arguments, strict=True))
    for scalar_op in payload.ops[:-1]:
        if isinstance(scalar_op, linalg.Index):
            mapping[scalar_op.result] = indices[scalar_op.dim]
        else:
            builder.add(scalar_op.clone(mapping))
    places = [_subscripts(builder, map, indices) for map in maps[len(op.inputs) :]]
    for value, output, place in zip(payload.terminator.operands, op.outputs, places, strict=True):
        builder.add(memref.Store(mapping.get(value, value), output, place))


def _subscripts(builder: Builder, map: AffineMap, indices: Sequence[Value]) -> list[Value]:
    return [_evaluate(builder, subscript, indices) for subscript in map.results]


def _evaluate(builder: Builder, subscript: AffineExpr, indices: Sequence[Value]) -> Value:
    if isinstance(subscript, AffineDim):
        return indices[subscript.position]
    if subscript.constant is not None:
        return builder.constant(subscript.constant)
    used = sorted(set(loops_in(subscript)))
    renumbered = [AffineDim(used.index(loop)) if loop in used else 0 for loop in range(len(indices))]
    map = AffineMap(len(used), 0, (subscript.substitute(renumbered),))
    return builder.value(affine.Apply([indices[loop] for loop in used], map=map))


def _load_padded(builder: Builder, image: Value, map: AffineMap, indices: Sequence[Value], padding: Attribute) -> Value:
    """The element at the subscripts, or `padding` if they lie outside the image."""
    shape = linalg.shape_of(image)
    if 0 in shape:
        return builder.constant(padding)
    subscripts = _subscripts(builder, map, indices)
    padded_axes = [axis for axis, subscript in enumerate(map.results) if not isinstance(subscript, AffineDim)]
    may_be_empty = any(shape[axis] is None for axis in padded_axes)
    load = _load_if_inside if may_be_empty else _load_nearest
    return load(builder, image, subscripts, padded_axes, padding)


def _load_nearest(
    builder: Builder, image: Value, subscripts: Sequence[Value], axes: Sequence[int], padding: Attribute
) -> Value:
    """Loads from the nearest place inside the image, and selects `padding` if that isn't the place asked for."""
    nearest, outside = list(subscripts), []
    place, size = affine_dims(2)
    for axis in axes:
        extent = builder.index(Dimension(image, axis).emit_size(builder))
        below_end = builder.value(affine.Min([subscripts[axis], extent], map=AffineMap.of(2, 0, [place, size - 1])))
        nearest[axis] = builder.value(affine.Max([below_end], map=AffineMap.of(1, 0, [place, 0])))
        outside.append(builder.value(arith.CmpI(nearest[axis], subscripts[axis], predicate="ne")))
    loaded = builder.value(memref.Load(image, nearest))
    is_outside = reduce(lambda first, second: builder.value(arith.OrI(first, second)), outside)
    return builder.value(arith.Select(is_outside, builder.constant(padding), loaded))


def _load_if_inside(
    builder: Builder, image: Value, subscripts: Sequence[Value], axes: Sequence[int], padding: Attribute
) -> Value:
    """An empty image has no nearest place, so this branches. Compared as unsigned, a negative subscript is outside."""
    inside = []
    for axis in axes:
        extent = builder.index(Dimension(image, axis).emit_size(builder))
        inside.append(builder.value(arith.CmpI(subscripts[axis], extent, predicate="ult")))
    is_inside = reduce(lambda first, second: builder.value(arith.AndI(first, second)), inside)
    filler = builder.constant(padding)
    choice = builder.add(scf.If.build(is_inside, [filler.type]))
    then, otherwise = choice.then.entry, choice.otherwise.entry
    with builder.at(then, then.terminator):
        then.terminator.set_operands([builder.value(memref.Load(image, subscripts))])
    otherwise.terminator.set_operands([filler])
    return choice.outputs[0]
