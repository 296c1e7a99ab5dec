"""Turns `tensor.pad` into a filled tensor, into which the source is inserted.

    %padded = tensor.pad %t low[1] high[2] { ... tensor.yield %x : f32 } : tensor<4xf32> to tensor<7xf32>

becomes

    %empty = tensor.empty() : tensor<7xf32>
    %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<7xf32>) -> tensor<7xf32>
    %padded = tensor.insert_slice %t into %filled[1] [4] [1] : tensor<4xf32> into tensor<7xf32>

Padding that differs from place to place comes from a `tensor.generate`.
"""

from pyopt.dialects import arith, linalg, tensor
from pyopt.dialects._shaped.sizes import size_of
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="ConvertTensorToLinalgPass", parallel=True)
def convert_tensor_to_linalg(op: Op) -> bool:
    found = op.walk(tensor.Pad)
    for pad in found:
        _decompose(pad, Rewriter(pad))
    return bool(found)


def _decompose(op: tensor.Pad, rewriter: Rewriter) -> None:
    type, low, high = op.result.type, with_constants(op.mixed_low), with_constants(op.mixed_high)
    inner, sizes = [], []
    for axis, static in enumerate(type.shape):
        inner.append(size_of(rewriter, op.source, axis))
        if static is None:
            total = rewriter.index(inner[axis])
            for amount in (low[axis], high[axis]):
                total = total if amount == 0 else add_folded(rewriter, arith.AddI(total, rewriter.index(amount)))
            sizes.append(total)
    if padding := op.uniform_value:
        empty = rewriter.value(tensor.Empty(sizes, result=type))
        if isinstance(constant := padding.owner, Op) and op.body.defines(padding):
            padding = rewriter.value(constant.clone())
        filled = rewriter.value(linalg.Fill.build([padding], [empty]))
    else:
        leave = op.body.entry.terminator
        rewriter.replace(leave, tensor.Yield(*leave.operands))  # older text ends the body with linalg's
        filled = rewriter.value(tensor.Generate(sizes, result=type, body=op.body.take()))
    rewriter.replace(op, tensor.InsertSlice.build(op.source, filled, low, inner, [1] * type.rank))
