"""Descriptions that the ops of several dialects share."""

from collections.abc import Callable, Mapping

from pyopt.dialects.bufferization.interface import Access, Bufferization, Clash, Findings, Use, is_tensor, update
from pyopt.dialects.bufferization.rewriter import BufferRewriter
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.operation import Op


def reading(op: Op) -> Bufferization:
    """For an op that only reads its tensors, and takes buffers in their place."""
    return Bufferization(lambda rewriter: rewriter.use_buffers(op))


def updating(op: DestinationStyle, reads: Callable[[int], bool] = lambda position: True) -> Bufferization:
    """For an op that takes buffers in the place of tensors, and then has no results."""
    tied = [op.tied_position(result.index) for result in op.results]
    accesses = {position: Access(reads(position)) for position, operand in enumerate(op.operands) if is_tensor(operand)}
    accesses |= {position: update(result, reads(position)) for position, result in zip(tied, op.results, strict=True)}

    def rewrite(rewriter: BufferRewriter) -> None:
        buffers = [rewriter.buffer(operand) for operand in op.operands]
        regions = [region.take() for region in op.regions]
        rewriter.add(op.create(buffers, (), op.attributes, regions, location=op.location))
        rewriter.replace_by_buffers(op, [buffers[position] for position in tied])

    return Bufferization(rewrite, accesses)


def passing(op: Op, accesses: Mapping[int, Access]) -> Bufferization:
    """For control flow, which passes buffers on to the receivers of its operands as it does tensors."""

    def rewrite(rewriter: BufferRewriter) -> None:
        operands = list(op.operands)
        for position, access in accesses.items():
            buffer = rewriter.buffer(operands[position])
            operands[position] = rewriter.cast(buffer, rewriter.types[access.receivers[0]])
        op.set_operands(operands)
        blocks = [*op.successors, *(region.entry for region in op.regions if region.blocks)]
        for value in [*op.results, *(argument for block in blocks for argument in block.arguments)]:
            rewriter.retype(value)
        rewriter.changed(op)

    return Bufferization(rewrite, accesses)


def insertion_tolerates(op: Op, clash: Clash, findings: Findings) -> bool:
    """For an op that puts operand 0 into a *slot* of operand 1. The source may be computed right in that slot."""
    source, dest = Use(op, 0), Use(op, 1)
    if clash.read == dest:  # of which it needs only the rest
        return not clash.is_repeated and findings.lies_in_slot(clash.write.value, op)
    return clash.write == dest and clash.read.value is source.value and findings.lies_in_slot(source.value, op)
