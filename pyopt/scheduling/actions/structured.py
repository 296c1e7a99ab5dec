"""Rewrites of one structured op as others."""

from pyopt.dialects import linalg, memref, tensor, transform
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import action
from pyopt.transforms import destinations, named_ops, transposition
from pyopt.transforms.convolutions import img2col, layouts, winograd
from pyopt.transforms.decompositions import decompose_softmax


def _replaced(old: Op, new: Op) -> Op:
    Rewriter().replace(old, new)
    return new


@action
def generalize(op: transform.Generalize, target: linalg.Structured) -> Op:
    generic = named_ops.generalize(target)
    if generic is None:
        return target
    if not isinstance(generic, Op):
        raise target.error(f"can't be generalized: {generic.reason}")
    return _replaced(target, generic)


@action
def specialize(op: transform.Specialize, target: linalg.Structured) -> Op:
    if not isinstance(target, linalg.Generic):
        return target
    if not (named := named_ops.specialize(target)):
        raise target.error("computes what no named op does")
    return _replaced(target, named)


@action
def interchange(op: transform.Interchange, target: linalg.Generic) -> Op:
    if op.order:
        transposition.interchange(target, op.order)
    return target


@action
def flatten_elementwise(op: transform.FlattenElementwise, target: linalg.Structured) -> Op:
    return transposition.flatten_elementwise(target)


@action
def decompose(op: transform.Decompose, target: linalg.Sliding) -> Op:
    return layouts.drop_unit_window(target)


@action
def decompose_interface(op: transform.DecomposeInterface, target: linalg.Softmax) -> Op:
    return decompose_softmax(target)


@action
def winograd_conv2d(op: transform.Winograd, target: linalg.Convolution) -> Op:
    return winograd.convert_to_winograd(target, op.fmr)


@action
def decompose_winograd(op: transform.DecomposeWinograd, target: linalg.WinogradTransform) -> Op:
    return winograd.decompose_winograd(target)


@action
def transpose_conv2d(op: transform.TransposeConv2D, target: linalg.Convolution) -> Op:
    return layouts.transpose_filter(target)


@action
def transpose_matmul(op: transform.TransposeMatmul, target: linalg.Matmul | linalg.BatchMatmul) -> Op:
    return transposition.transpose_matmul(target, "lhs" if op.side == "lhs" else "rhs")


@action
def convert_to_img2col(op: transform.Img2Col, target: linalg.Convolution) -> img2col.Img2Col:
    return img2col.convert_to_img2col(target)


@action
def insert_slice_to_copy(
    op: transform.InsertSliceToCopy, target: tensor.InsertSlice | tensor.ParallelInsertSlice
) -> Op:
    return destinations.insert_slice_to_copy(target)


@action
def copy_to_memref(op: transform.CopyToMemref, target: linalg.Copy) -> Op:
    source, dest = target.operands
    if not (target.is_on_memrefs and linalg.is_array(source) and source.type.scalar is dest.type.scalar):
        raise target.error("must copy between memrefs of one element type")
    return _replaced(target, memref.Copy(source, dest))


@action
def to_destination_style(
    op: transform.ToDestinationStyle, target: tensor.FromElements | tensor.Generate | tensor.Pad
) -> Op:
    return destinations.to_destination_style(target)


@action
def replace(op: transform.Replace, target: Op) -> Op:
    (model,) = op.body.entry.ops
    if target.operands or not target.parent or target.result_types != model.result_types:
        raise target.error(
            f"must have a parent, no operands, and the result types of '{model.name}' to be replaced by it"
        )
    return _replaced(target, model.clone())
