"""Moves what casts know about shapes into structured ops."""

from collections.abc import Sequence

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import cast_to, earliest_version
from pyopt.dialects.memref.canonicalize.casts import bypass_casts
from pyopt.dialects.tensor.canonicalize.casts import more_static_source, says_as_much
from pyopt.editions import Change
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter

SHAPE_PROPAGATION = Change("2022-02-28", "static sizes spread between the operands and results of a linalg op")
DIM_OF_DESTINATION = Change("2022-12-01", "the size of a result is taken from its output operand")


def before_tensor_cast(value: Value) -> Value:
    """The source of a cast that only forgets sizes, or else the value itself."""
    return more_static_source(value) or value


def with_operands(builder: Builder, op: linalg.Structured | linalg.Softmax, operands: Sequence[Value]) -> list[Value]:
    """The results of a copy of `op` on operands of other shapes, cast back to their old types."""
    outputs = operands[len(op.inputs) if isinstance(op, linalg.Structured) else 1 :]
    regions = [region.take() for region in op.regions]
    copy = builder.add(op.create(operands, linalg.tensor_types(outputs), op.attributes, regions))
    return [cast_to(builder, new, old.type) for new, old in zip(copy.results, op.results, strict=True)]


@fold
def absorb_memref_casts(op: linalg.Structured | linalg.Softmax) -> Folded:
    """Shorthand ops are left out, since they want their operands' shapes to be spelled alike."""
    return None if isinstance(op, linalg.Shorthand) else bypass_casts(op)


@canonicalization
def absorb_tensor_casts(op: linalg.Structured | linalg.Softmax, rewriter: Rewriter) -> Outcome:
    operands = tuple(map(before_tensor_cast, op.operands))
    if operands == op.operands:
        return None
    return with_operands(rewriter, op, operands)


@canonicalization(since=SHAPE_PROPAGATION)
def cast_output_instead_of_result(op: tensor.Cast, rewriter: Rewriter) -> Outcome:
    """Only within one block, since a cast under a condition needn't hold elsewhere."""
    producer, position = op.source.owner, op.source.index
    if not (isinstance(producer, linalg.Structured) and producer.is_on_tensors and producer.parent is op.parent):
        return None
    if op.result.type is op.source.type or not says_as_much(op.result.type, op.source.type):
        return None
    rewriter.start_at(producer)
    outputs: list[Value] = list(producer.outputs)
    outputs[position] = cast_to(rewriter, outputs[position], op.result.type)
    results = with_operands(rewriter, producer, [*producer.inputs, *outputs])
    rewriter.replace(producer, results)
    return before_tensor_cast(results[position])


@canonicalization(since=SHAPE_PROPAGATION)
def spread_static_sizes(op: linalg.Structured, rewriter: Rewriter) -> Outcome:
    """Dimensions that one loop runs over have the same size."""
    loops_by_operand = [map.positions for map in op.indexing_maps]
    if not op.is_on_tensors or None in loops_by_operand:
        return None
    sizes: dict[int, int] = {}
    for operand, loops in zip(op.operands, loops_by_operand, strict=True):
        for loop, size in zip(loops or (), linalg.shape_of(operand), strict=True):
            if size is not None:
                sizes.setdefault(loop, size)
    operands = list(op.operands)
    for position, (operand, loops) in enumerate(zip(op.operands, loops_by_operand, strict=True)):
        if isinstance(type := operand.type, TensorType) and loops:
            shape = [sizes.get(loop) if size is None else size for loop, size in zip(loops, type.shape, strict=True)]
            operands[position] = cast_to(rewriter, operand, type.replace(shape=tuple(shape)))
    return None if tuple(operands) == op.operands else with_operands(rewriter, op, operands)


def destination_of(value: Value) -> Value | None:
    """The output operand that the result of a linalg op is a new version of."""
    match value.owner:
        case linalg.Structured(outputs=outputs):
            return [output for output in outputs if isinstance(output.type, TensorType)][value.index]
        case linalg.Softmax(output=output) | linalg.Relayout(dest=output):
            return output
    return None


@canonicalization(since=DIM_OF_DESTINATION)
def size_of_destination(op: tensor.Dim, rewriter: Rewriter) -> Op | None:
    source = earliest_version(op, destination_of, rewriter)
    return None if source is op.source else tensor.Dim(source, op.index)
