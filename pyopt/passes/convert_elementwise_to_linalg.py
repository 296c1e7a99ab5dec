"""Turns each elementwise op on ranked tensors into a `linalg.generic` around the same op on scalars.

    %sum = arith.addf %a, %b : tensor<4xf32>

becomes

    %sum = linalg.generic {...} ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) {
    ^bb0(%x: f32, %y: f32, %out: f32):
      %0 = arith.addf %x, %y : f32
      linalg.yield %0 : f32
    } -> tensor<4xf32>

The output is the first operand of the result's type, or else a new empty tensor.
"""

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import size_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, UnrankedTensorType
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import Type
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="ConvertElementwiseToLinalgPass", parallel=True)
def convert_elementwise_to_linalg(root: Op) -> None:
    for op in root.walk():
        if op.has(Elementwise) and _is_on_ranked_tensors(op):
            _convert(op, Rewriter(op))


def _is_on_ranked_tensors(op: Op) -> bool:
    gives_tensors = bool(op.results) and all(isinstance(type, TensorType) for type in op.result_types)
    return gives_tensors and not any(isinstance(type, UnrankedTensorType) for type in op.operand_types)


def _convert(op: Op, rewriter: Rewriter) -> None:
    outputs = [_output_for(op, type, rewriter) for type in op.result_types]
    rank, operands = len(linalg.shape_of(outputs[0])), [*op.operands, *outputs]
    maps = [AffineMap.projection(rank, range(len(linalg.shape_of(operand)))) for operand in operands]
    payload = Block(map(linalg.element_type_of, operands), op.location)
    with rewriter.at(payload):
        types = payload.argument_types[len(op.operands) :]
        scalar = rewriter.add(op.create(payload.arguments[: len(op.operands)], types, op.attributes))
        rewriter.add(linalg.Yield(scalar.results))
    generic = linalg.Generic(
        op.operands,
        outputs,
        result_tensors=op.result_types,
        indexing_maps=maps,
        iterator_types=["parallel"] * rank,
        body=Region(payload),
    )
    rewriter.replace(op, generic)


def _output_for(op: Op, type: Type, rewriter: Rewriter) -> Value:
    if type in op.operand_types:
        return op.operands[op.operand_types.index(type)]
    assert isinstance(type, TensorType)
    first = next(operand for operand in op.operands if isinstance(operand.type, TensorType))
    sizes = [rewriter.index(size_of(rewriter, first, axis)) for axis, size in enumerate(type.shape) if size is None]
    return rewriter.value(tensor.Empty(sizes, result=type))
