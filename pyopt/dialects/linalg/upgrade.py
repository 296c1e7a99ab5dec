"""Brings old linalg ops up to date."""

import math
from collections.abc import Sequence

from pyopt.dialects import bufferization, linalg, memref, tensor
from pyopt.dialects._shaped.sizes import compute, sizes_of
from pyopt.dialects.bufferization.copies import buffer_for_reading, store_tensor
from pyopt.dialects.linalg.arithmetic import Arithmetic
from pyopt.ir import registry
from pyopt.ir.affine_expr import AffineSymbol
from pyopt.ir.attributes import DictAttr
from pyopt.ir.builder import Builder
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, VectorType
from pyopt.ir.types import i64
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.upgrading import upgrade

_CONVOLUTIONS = {1: "linalg.conv_1d_nwc_wcf", 2: "linalg.conv_2d_nhwc_hwcf", 3: "linalg.conv_3d_ndhwc_dhwcf"}


@upgrade
def indexed_generic(op: linalg.IndexedGeneric, rewriter: Rewriter) -> Op:
    block = op.body.entry
    with rewriter.at(block, block.first):
        for loop, argument in enumerate(block.arguments[: op.loop_count]):
            if argument.users:
                argument.replace_uses(rewriter.value(linalg.Index(dim=loop)))
    block.erase_arguments(range(op.loop_count))
    return linalg.Generic.create(op.operands, op.result_types, op.attributes, [op.body.take()])


@upgrade
def window_loops(op: linalg.Generic) -> bool:
    if "window" not in op.iterator_types:
        return False
    op.iterator_types = tuple("reduction" if kind == "window" else kind for kind in op.iterator_types)
    return True


@upgrade
def padded_image(op: linalg.Padded, rewriter: Rewriter) -> bool:
    """No op pads any more, so the image is copied into a larger buffer."""
    filler = op.padding_value(op.image_position)
    if not (filler and op.padding):
        return False
    amounts = op.padding.expanded()
    if min(amounts) < 0:
        raise op.error("has negative padding, which has no counterpart in MLIR 22")
    if 0 in op.static_loop_ranges:  # it does nothing, and MLIR 22 would find the subscripts of its last trip negative
        rewriter.erase(op)
        return True
    image = op.operands[op.image_position]
    sizes = sizes_of(rewriter, image)
    unpadded = (0,) * ((len(sizes) - op.window_rank) // 2)  # the batch in front, and the channel behind
    lows, highs = unpadded + amounts[::2] + unpadded, unpadded + amounts[1::2] + unpadded
    _check_room(op, lows, highs)
    _check_reach(op, highs)
    extents = zip(sizes, lows, highs, strict=True)
    dynamic, shape = split_mixed(
        [compute(rewriter, AffineSymbol(0) + (low + high), [size]) for size, low, high in extents]
    )
    padded = rewriter.value(memref.Alloc(dynamic, result=MemRefType(shape, image.type.scalar)))
    rewriter.add(linalg.Fill.build([rewriter.constant(filler)], [padded]))
    rewriter.add(memref.Copy(image, rewriter.value(memref.SubView.build(padded, lows, sizes, [1] * len(sizes)))))
    Builder.after(op).add(memref.Dealloc(padded))
    op.set_operand(op.image_position, padded)
    op.padding = None
    return True


def _check_room(op: linalg.Padded, lows: Sequence[int], highs: Sequence[int]) -> None:
    """The sizes, strides and offsets of a memref are signed 64-bit numbers."""
    extents = zip(linalg.shape_of(op.operands[op.image_position]), lows, highs, strict=True)
    if math.prod((size or 1) + low + high for size, low, high in extents) >= 1 << 63:
        raise op.error("can't be upgraded: with its padding, the image would have 2^63 elements or more")


def _check_reach(op: linalg.Padded, highs: Sequence[int]) -> None:
    """The old ops read padding however far a window went past the image. A buffer has only as much as is stated."""
    last_trip = [None if size is None else size - 1 for size in op.static_loop_ranges]
    reached = op.indexing_maps[op.image_position].evaluate(last_trip)
    shape = linalg.shape_of(op.operands[op.image_position])
    for axis, (last, size, high) in enumerate(zip(reached, shape, highs, strict=True)):
        if last is not None and size is not None and (needed := last + 1 - size) > high:
            raise op.error(
                f"can't be upgraded: its last window ends {needed} past dimension #{axis} of the image, "
                f"which is padded by only {high} there; add padding, or make the output smaller"
            )


@upgrade
def convolution(op: linalg.Conv) -> Op | None:
    if op.window_rank not in _CONVOLUTIONS:
        return None
    kind = registry.op_class(_CONVOLUTIONS[op.window_rank])
    assert issubclass(kind, linalg.Convolution)
    type, ones = VectorType((op.window_rank,), i64), (1,) * op.window_rank
    strides, dilations = DenseAttr(type, op.strides or ones), DenseAttr(type, op.dilations or ones)
    return kind.build(op.inputs[::-1], op.outputs, strides=strides, dilations=dilations, attributes=_markers(op))


@upgrade
def special_product(op: linalg.RetiredProduct) -> Op:
    maps = {"indexing_maps": op.indexing_maps} if issubclass(op.successor, linalg.MatrixProduct) else {}
    return op.successor.build(op.inputs, op.outputs, attributes=_markers(op), location=op.location, **maps)


@upgrade
def converting_fill(op: linalg.Fill, rewriter: Rewriter) -> Op | None:
    element = linalg.element_type_of(op.output)
    if op.value.type is element:
        return None
    return linalg.Fill.build([Arithmetic(op, rewriter, element).cast(op.value)], op.outputs, attributes=op.attributes)


@upgrade
def without_named_successor(op: linalg.Implied) -> Op | None:
    permutes = isinstance(op, linalg.Copy) and (op.input_permutation or op.output_permutation)
    if not (op.until or permutes):
        return None
    generic = linalg.Generic.like(op)
    generic.attributes = DictAttr.of(_markers(op).to_dict() | generic.attributes.to_dict())
    return generic


def _markers(op: linalg.Structured) -> DictAttr:
    return op.extra_attributes.without(linalg.MEMOIZED_MAPS)


@upgrade
def mixed_operands(op: linalg.Structured, rewriter: Rewriter) -> list[Value] | None:
    """An op with results works on tensors alone, and one without on buffers."""
    if op.is_on_tensors or op.is_on_memrefs or not op.outputs:
        return None

    def convert(value: Value) -> Value:
        if op.results:
            return rewriter.value(bufferization.ToTensor(value)) if isinstance(value.type, MemRefType) else value
        return buffer_for_reading(rewriter, value) if isinstance(value.type, TensorType) else value

    operands = [convert(operand) for operand in op.operands]
    types = linalg.tensor_types(operands[len(op.inputs) :])
    unmixed = rewriter.add(op.create(operands, types, op.attributes, [op.body.take()]))
    results = []
    for output, result in zip(op.outputs, unmixed.results, strict=False):
        if isinstance(output.type, MemRefType):
            store_tensor(rewriter, result, output)
        else:
            results.append(result)
    return results


@upgrade
def reshape(op: linalg.Regrouping) -> Op:
    source, result = op.source.type, op.result.type
    groups = tuple(map.positions or () for map in op.reassociation)
    expands = source.rank < result.rank
    if expands and any([result.shape[axis] for axis in group].count(None) > 1 for group in groups):
        raise op.error("can't be upgraded: it splits a dimension into several dynamic ones, whose sizes are unknown")
    if isinstance(source, MemRefType) and not source.strided:
        raise op.error(f"can't be upgraded: the layout of '{source}' isn't strided")
    if isinstance(source, MemRefType) and not expands and not memref.collapsed_type(source, groups):
        raise op.error(f"can't be upgraded: it merges dimensions of '{source}' that are not contiguous")
    dialect = memref if isinstance(op, linalg.Reshape) else tensor
    kind: type[Op] = dialect.ExpandShape if expands else dialect.CollapseShape
    return kind(op.source, reassociation=groups, result=result, attributes=op.extra_attributes)


@upgrade
def unused_range(op: linalg.Range, rewriter: Rewriter) -> bool:
    if op.is_used:
        return False
    rewriter.erase(op)
    return True
