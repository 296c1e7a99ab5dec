"""Sizes that are known without a load, tiles with more static types, and operands that a dispatch can do without."""

from pyopt.dialects import flow, tensor
from pyopt.dialects._shaped.sizes import cast_back, known_dim, merge_shapes
from pyopt.dialects._shaped.slice_ops import Slice, static_part
from pyopt.dialects.tensor.canonicalize.casts import more_static_source
from pyopt.dialects.util.extents import split_extents
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.ir.traits import ConstantLike
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def dim_from_listed_sizes(op: tensor.Dim, rewriter: Rewriter) -> Value | None:
    producer, dim = op.source.owner, known_dim(op.source, op.index)
    if dim is None or not isinstance(producer, flow.DispatchTensorLoad | flow.DispatchWorkgroups | flow.TensorUpdate):
        return None
    return rewriter.index(producer.reify_result_shape(rewriter, op.source.index)[dim])


@canonicalization
def load_with_constants(op: flow.DispatchTensorLoad, rewriter: Rewriter) -> Value | None:
    tile = op.slice.with_constants()
    if tile == op.slice or (shape := _shape_with(op, tile)) is None:
        return None
    return cast_back(rewriter, op.build(op.source, op.part_type.replace(shape=shape), tile), op)


@canonicalization
def store_with_constants(op: flow.DispatchTensorStore) -> Op | None:
    tile = op.slice.with_constants()
    if tile == op.slice or _shape_with(op, tile) is None:
        return None
    return op.build(op.value, op.target, tile)


def _shape_with(op: flow.Transfer, tile: Slice) -> Shape | None:
    """The shape of the op's value, if the op is still valid with the static sizes of `tile`."""
    sizes = static_part(tile.sizes)
    if not op.dropped_dims:
        return merge_shapes(sizes, op.part_type.shape) if compatible_shapes(sizes, op.part_type.shape) else None
    return op.part_type.shape if sizes == op.static_sizes else None


@canonicalization
def store_of_cast(op: flow.DispatchTensorStore) -> Op | None:
    source = more_static_source(op.value)
    if not (source and compatible_shapes(source.type.shape, op.tile_shape)):
        return None
    return op.build(source, op.target, op.slice)


def is_scalar_constant(op: Op) -> bool:
    return op.has(ConstantLike) and not isinstance(op.result.type, TensorType)


@canonicalization
def constants_move_inside(op: flow.DispatchWorkgroups, rewriter: Rewriter) -> bool:
    """A constant tensor stays outside, where all dispatches can share it."""
    changed = False
    for capture, argument in zip(op.captures, op.body.arguments, strict=False):
        if isinstance(constant := capture.owner, Op) and is_scalar_constant(constant) and argument.users:
            with rewriter.at(op.body.entry, op.body.entry.first):
                rewriter.replace_uses(argument, rewriter.value(constant.clone()))
            changed = True
    return changed


@canonicalization
def drop_needless_captures(op: flow.DispatchWorkgroups, rewriter: Rewriter) -> bool:
    """Drops those that are unused or repeated. A tied one is storage of its own, and always stays."""
    first: dict[Value, Value] = {}
    kept, ties = [], op.ties
    for position, (capture, argument) in enumerate(zip(op.captures, op.body.arguments, strict=False)):
        if position in ties or (argument.users and first.setdefault(capture, argument) is argument):
            kept.append(position)
        elif argument.users:
            rewriter.replace_uses(argument, first[capture])
    captures = op.captures
    if len(kept) == len(captures):
        return False
    extents = list(split_extents(captures, op.capture_dims))
    op.body.entry.erase_arguments(position for position in range(len(captures)) if position not in kept)
    op.captures = tuple(captures[position] for position in kept)
    op.capture_dims = tuple(extent for position in kept for extent in extents[position])
    op.ties = tuple(tie if tie == flow.UNTIED else kept.index(tie) for tie in ties)
    rewriter.changed(op)
    return True
