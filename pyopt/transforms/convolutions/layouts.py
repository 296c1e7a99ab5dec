"""Gives a convolution or a pooling a simpler layout."""

import re

from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.ir import registry
from pyopt.ir.builder import Builder
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.transposition import emit_transpose, stated_sizes


def drop_unit_window(op: linalg.Sliding) -> Op:
    """Makes a 1-D op of a 2-D one whose window and output have size 1 along the height, or along the width."""
    kind = registry.find_op(re.sub("h(?=w(?!ise))", "", op.name.replace("2d", "1d")))
    if len(op.space) != 2 or not (kind and issubclass(kind, linalg.Sliding)):
        raise op.error("has no counterpart with one dimension less")
    layouts = [op.image_layout, op.window_layout, op.output_layout]
    sizes = [dict(zip(layouts[at], linalg.shape_of(op.operands[at]), strict=True)) for at in (1, -1)]
    letter = next((it for it in op.space if sizes[0][it] == sizes[1][it] == 1), None)
    if not letter:
        raise op.error("needs a window and an output of size 1 along its height or its width")
    rewriter, view = Rewriter(op), tensor.ExtractSlice if op.is_on_tensors else memref.SubView
    axes = [layout.index(letter) for layout in layouts]
    slices = [_first_along(rewriter, operand, axis) for operand, axis in zip(op.operands, axes, strict=True)]
    *inputs, output = (
        rewriter.value(view.build(it, *part, [axis])) for it, part, axis in zip(op.operands, slices, axes, strict=True)
    )
    kept = 1 - op.space.index(letter)
    steps = {"strides": _one_step(op.strides, kept), "dilations": _one_step(op.dilations, kept)}
    smaller = rewriter.add(kind.build(inputs, [output], **steps))
    rewriter.replace(
        op, [rewriter.value(tensor.InsertSlice.build(it, op.outputs[0], *slices[-1])) for it in smaller.results]
    )
    return smaller


def _first_along(builder: Builder, operand: Value, axis: int) -> Slice:
    sizes = stated_sizes(builder, operand)
    sizes[axis] = 1
    return Slice([0] * len(sizes), sizes, [1] * len(sizes))


def _one_step(steps: DenseAttr | None, axis: int) -> DenseAttr | None:
    return steps and DenseAttr(steps.type.replace(shape=(1,)), (steps.expanded()[axis],))


def transpose_filter(op: linalg.Convolution) -> Op:
    """Makes a convolution with an FHWC filter one with an HWCF filter."""
    kind = registry.find_op(op.name.replace("nhwc_fhwc", "nhwc_hwcf"))
    if kind is type(op) or not (kind and issubclass(kind, linalg.Convolution)):
        raise op.error("must have an NHWC image and an FHWC filter")
    rewriter, (image, filter, *others) = Rewriter(op), op.inputs
    transpose = emit_transpose(rewriter, filter, (1, 2, 3, 0))
    filter = transpose.result if op.is_on_tensors else transpose.output
    replacement = rewriter.add(
        kind.build([image, filter, *others], op.outputs, strides=op.strides, dilations=op.dilations)
    )
    if not isinstance(filter.type, TensorType):
        rewriter.add(memref.Dealloc(filter))
    rewriter.replace(op, replacement)
    return replacement
