"""Permutes or merges the loops of a structured op, and transposes its operands."""

from collections.abc import Sequence
from typing import Literal

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import index_ops, make_generic
from pyopt.transforms.mapping.legality import check_not_permuted_in_place


def inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


def stated_sizes(builder: Builder, shaped: Value) -> list[StaticOrDynamic]:
    """The sizes, as numbers just where the type has them."""
    pairs = zip(sizes_of(builder, shaped), linalg.shape_of(shaped), strict=True)
    return [builder.index(size) if static is None else static for size, static in pairs]


def emit_transpose(builder: Builder, source: Value, order: Sequence[int]) -> linalg.Transpose:
    """Transposes into a new tensor, or into a new memref that the caller must free."""
    sizes = stated_sizes(builder, source)
    kind = tensor.Empty if isinstance(source.type, TensorType) else memref.Alloc
    room = builder.value(kind.build([sizes[axis] for axis in order], source.type.scalar))
    return builder.add(linalg.Transpose.build([source], [room], permutation=tuple(order)))


def check_reordering(op: linalg.Structured, order: Sequence[int], verb: str) -> None:
    """Raises an error unless the points of the op may be visited with its loops nested in this order."""
    reductions = [loop for loop in order if not op.is_independent(loop)]
    if reductions != sorted(reductions) and op.depends_on_order():
        raise op.error(f"can't be {verb}: its result depends on the order of its reductions")
    check_not_permuted_in_place(op, Aliasing(op), verb)


def interchange(op: linalg.Generic, order: Sequence[int]) -> None:
    """Nests the loops anew. `order` has the old number of each."""
    if sorted(order) != list(range(op.loop_count)):
        raise op.error(f"needs a permutation of its {op.loop_count} loops, unlike {list(order)}")
    check_reordering(op, order, "interchanged")
    places = inverse(order)
    renumbering = AffineMap.projection(len(order), places)
    op.indexing_maps = tuple(map.compose(renumbering) for map in op.indexing_maps)
    op.iterator_types = tuple(op.iterator_types[loop] for loop in order)
    for inner in index_ops(op.body):
        inner.dim = places[inner.dim]
    Rewriter().changed(op)


def flatten_elementwise(op: linalg.Structured) -> linalg.Structured:
    """Gives the op one loop over all elements."""
    arrays = [operand for operand in op.operands if linalg.shape_of(operand)]
    if not all(map.is_identity or not map.results for map in op.indexing_maps) or op.outputs[0] not in arrays:
        raise op.error("can't be flattened: it must visit all its operands in their own order")
    if op.loop_count <= 1:
        return op
    if index_ops(op.body) or not all(map(op.is_independent, range(op.loop_count))):
        raise op.error("can't be flattened: it has reductions, or uses the indices of its loops")
    if not all(isinstance(it.type, TensorType) or _is_contiguous(it.type) for it in arrays):
        raise op.error("can't be flattened: a memref isn't known to be contiguous")
    rewriter, groups = Rewriter(op), (tuple(range(op.loop_count)),)
    kind = tensor.CollapseShape if op.is_on_tensors else memref.CollapseShape
    operands = [rewriter.value(kind.build(it, groups)) if it in arrays else it for it in op.operands]
    inputs, outputs = operands[: len(op.inputs)], operands[len(op.inputs) :]
    if isinstance(op, linalg.Fill | linalg.Function | linalg.Map):
        flat: linalg.Structured = op.on_operands(inputs, outputs)
    else:
        maps = [AffineMap.of(1, 0, [AffineDim(0)] if map.results else []) for map in op.indexing_maps]
        flat = make_generic(inputs, outputs, maps, ["parallel"], op.payload().clone())
    rewriter.add(flat)
    pairs = zip(flat.results, op.outputs, strict=False)
    rewriter.replace(op, [_expanded_like(rewriter, result, groups, output) for result, output in pairs])
    return flat


def _is_contiguous(type: object) -> bool:
    if not isinstance(type, MemRefType) or not type.layout:
        return isinstance(type, MemRefType)
    strides = memref.strides_of(type.replace(layout=None)).strides
    return type.strided is not None and type.strided.strides == strides and None not in strides


def _expanded_like(builder: Builder, flat: Value, groups: tuple[tuple[int, ...]], like: Value) -> Value:
    assert isinstance(like.type, ShapedType)
    return builder.value(tensor.ExpandShape.build(flat, groups, like.type, stated_sizes(builder, like)))


def transpose_matmul(op: linalg.Matmul | linalg.BatchMatmul, side: Literal["lhs", "rhs"] = "lhs") -> Op:
    """Transposes one factor in front of the op, which then reads it the other way round."""
    position, maps, inputs = int(side == "rhs"), list(op.indexing_maps), list(op.inputs)
    if not op.is_on_tensors or (rank := len(maps[position].results)) < 2:
        raise op.error("can have a factor transposed only if that is a matrix, and a tensor")
    rewriter, order = Rewriter(op), [*range(rank - 2), rank - 1, rank - 2]
    inputs[position] = emit_transpose(rewriter, inputs[position], order).result
    maps[position] = AffineMap.projection(rank, order).compose(maps[position])
    product = op.on_operands(inputs, op.outputs)
    product.indexing_maps = tuple(maps)
    rewriter.replace(op, product)
    return product
