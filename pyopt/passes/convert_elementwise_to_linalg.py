"""Turns each elementwise op on ranked tensors into a `linalg.generic` around the same op on scalars.

    %sum = arith.addf %a, %b : tensor<4xf32>

becomes

    %sum = linalg.generic {...} ins(%a, %b : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) {
    ^bb0(%x: f32, %y: f32, %out: f32):
      %0 = arith.addf %x, %y : f32
      linalg.yield %0 : f32
    } -> tensor<4xf32>

The output is the first operand of the result's type, or else a new empty tensor. An `arith.select` with one condition
may pick between tensors of different sizes. Unless its sizes are known to be equal, it becomes two slices, one of them
empty, which are inserted in a new tensor.
"""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, linalg, tensor
from pyopt.dialects._shaped.sizes import size_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, UnrankedTensorType
from pyopt.ir.tiling import Tile
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import Type, i1
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="ConvertElementwiseToLinalgPass", parallel=True)
def convert_elementwise_to_linalg(root: Op) -> None:
    bounds = Bounds()
    for op in root.walk():
        if not (op.has(Elementwise) and _is_on_ranked_tensors(op)):
            continue
        if isinstance(op, arith.Select) and op.condition.type is i1 and _may_differ(op.if_true, op.if_false, bounds):
            _pick_whole(op, Rewriter(op))
        else:
            _convert(op, Rewriter(op))


def _is_on_ranked_tensors(op: Op) -> bool:
    gives_tensors = bool(op.results) and all(isinstance(type, TensorType) for type in op.result_types)
    return gives_tensors and not any(isinstance(type, UnrankedTensorType) for type in op.operand_types)


def _may_differ(first: Value, second: Value, bounds: Bounds) -> bool:
    axes = range(len(linalg.shape_of(first)))
    return any(bounds.origin(Dimension(first, axis)) != bounds.origin(Dimension(second, axis)) for axis in axes)


def _pick_whole(op: arith.Select, rewriter: Rewriter) -> None:
    def either(if_true: Sequence[Value | int], if_false: Sequence[Value | int]) -> list[Value | int]:
        """Static sizes stay as they are."""
        return [
            rewriter.value(arith.Select(op.condition, *map(rewriter.index, pair))) if size is None else size
            for size, *pair in zip(linalg.shape_of(op.result), if_true, if_false, strict=True)
        ]

    first, second = linalg.emit_shape(rewriter, op.if_true), linalg.emit_shape(rewriter, op.if_false)
    zeros = [0] * len(first)
    dynamic = [size for size in either(first, second) if isinstance(size, Value)]
    result = rewriter.value(tensor.Empty(dynamic, result=op.result.type))
    for source, sizes in ((op.if_true, either(first, zeros)), (op.if_false, either(zeros, second))):
        part = Tile(zeros, sizes)
        result = part.put(rewriter, part.take(rewriter, source), result)
    rewriter.replace(op, result)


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
