"""Structured ops on tensors, point by point. On memrefs they have no encoding, since they leave the order open."""

from collections.abc import Sequence

from pyopt.dialects import linalg
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic
from pyopt.interpreter.symbolic.table import NoEncoding, encoding
from pyopt.interpreter.symbolic.tensors import Tensor, points_of
from pyopt.interpreter.symbolic.terms import Bits, index_constant
from pyopt.interpreter.values import Array
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import ScalarType


@encoding
def structured(op: linalg.Structured, frame: Frame) -> list[Array]:
    payload, maps = op.payload(), op.indexing_maps
    is_plain = len(payload.arguments) == len(op.operands) and not any(map(op.padding_value, range(len(op.operands))))
    if not is_plain or not all(isinstance(type, TensorType | ScalarType) for type in op.operand_types):
        raise NoEncoding("has an encoding only on tensors, without padding")
    tensors = {
        at: Tensor(frame[value], value.type.element)
        for at, value in enumerate(op.operands)
        if isinstance(value.type, TensorType)
    }
    outputs = range(len(op.inputs), len(op.operands))
    indices = [
        it for it in payload.walk() if isinstance(it, linalg.Index) and it.enclosing(linalg.Structured) in (op, None)
    ]
    for point in points_of(_loop_sizes(maps, tensors)):
        frame.values.update((index.result, Lane(index_constant(point[index.dim]))) for index in indices)
        elements = [
            tensors[at].load(frame, _subscripts(maps[at], point)) if at in tensors and argument.users else frame[value]
            for at, (value, argument) in enumerate(zip(op.operands, payload.arguments, strict=True))
        ]
        for at, element in zip(outputs, frame.region(payload, elements), strict=True):
            tensors[at].store(frame, _subscripts(maps[at], point), element)
    return [tensors[at].array for at in outputs]


def _loop_sizes(maps: Sequence[AffineMap], tensors: dict[int, Tensor]) -> list[int]:
    sizes: dict[int, int] = {}
    for at, tensor in tensors.items():
        for subscript, size in zip(maps[at].results, tensor.array.shape, strict=True):
            if isinstance(subscript, AffineDim) and sizes.setdefault(subscript.position, size) != size:
                raise NoEncoding("has shapes that disagree")
    return [sizes[loop] for loop in sorted(sizes)]


def _subscripts(map: AffineMap, point: Sequence[int]) -> list[Bits]:
    numbers = [result.constant for result in map.substitute(point)] if map.dims + map.symbols == len(point) else [None]
    if None in numbers:
        raise NoEncoding("has subscripts that its loops don't determine")
    return [index_constant(number or 0) for number in numbers]


@encoding
def loop_index(op: linalg.Index, frame: Frame) -> Symbolic:
    """The enclosing op has bound the result."""
    return frame[op.result]
