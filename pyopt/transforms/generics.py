"""Builds small structured ops from Python functions."""

from collections.abc import Callable, Sequence

from pyopt.dialects import linalg
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Region, Value


def emit_generic(
    builder: Builder, operands: Sequence[Value], maps: Sequence[AffineMap], compute: Callable[..., Value]
) -> Value:
    """Gives the last operand updated. `compute` builds its new element from an element of each operand."""
    *inputs, output = operands
    payload = Block(map(linalg.element_type_of, operands), builder.location)
    with builder.at(payload):
        builder.add(linalg.Yield([compute(*payload.arguments)]))
    kinds = ["parallel" if AffineDim(loop) in maps[-1].results else "reduction" for loop in range(maps[-1].dims)]
    types = linalg.tensor_types([output])
    op = linalg.Generic(
        inputs, [output], result_tensors=types, indexing_maps=maps, iterator_types=kinds, body=Region(payload)
    )
    return next(iter(builder.add(op).results), output)


def emit_fill(builder: Builder, number: float, output: Value) -> Value:
    """Gives the updated output."""
    fill = builder.add(linalg.Fill.build([builder.constant(number, linalg.element_type_of(output))], [output]))
    return next(iter(fill.results), output)
