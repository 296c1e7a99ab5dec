"""How transfers, gathers and scatters bufferize, with or without a `vector.mask` around them."""

from pyopt.dialects import bufferization, vector
from pyopt.dialects.bufferization.families import reading, updating
from pyopt.dialects.bufferization.interface import Bufferization, Context, bufferizable, is_tensor, view
from pyopt.dialects.bufferization.rewriter import BufferRewriter
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region


@bufferizable
def read(op: vector.TransferRead | vector.Gather, context: Context) -> Bufferization:
    return reading(op)


@bufferizable
def scatter(op: vector.Scatter, context: Context) -> Bufferization:
    return updating(op)


@bufferizable
def transfer_write(op: vector.TransferWrite, context: Context) -> Bufferization:
    return updating(op, reads=lambda position: not _overwrites_all(op))


def _overwrites_all(op: vector.TransferWrite) -> bool:
    if op.mask or isinstance(op.parent_op, vector.Mask) or any(integer_of(index) != 0 for index in op.indices):
        return False
    lanes = dict(zip(op.axes, op.vector_type.shape, strict=False))
    return all(size is not None and size <= lanes.get(axis, 1) for axis, size in enumerate(op.base.type.shape))


@bufferizable
def mask(op: vector.Mask, context: Context) -> Bufferization | None:
    """Its region has room for one op, so that op is rewritten outside, and then moves back."""
    masked = op.masked

    def rewrite(rewriter: BufferRewriter) -> None:
        assert masked
        masked.move_before(op)
        inner = context.describe(masked)
        assert inner
        rewriter.bufferize(masked, inner)
        if not any(map(is_tensor, op.results)):
            masked.move_before(op.body.entry.terminator)
            return
        (result,), write = op.body.entry.terminator.operands, op.prev
        while isinstance(write, bufferization.ToTensor):
            write = write.prev
        assert write
        body = Block()
        body.insert(write)
        body.insert(vector.Yield())
        rewriter.start_at(op)
        rewriter.add(vector.Mask(op.mask, outputs=[], body=Region(body)))
        rewriter.replace_by_buffers(op, [rewriter.buffer(result)])

    if not (masked and any(map(is_tensor, masked.operands))):
        return None
    return Bufferization(rewrite, runs_once=True)


@bufferizable
def masked_result(op: vector.Yield, context: Context) -> Bufferization:
    """The mask rewrites it."""
    results = op.parent_op.results if op.parent_op else ()
    accesses = {
        result.index: view(result, reads=True)._replace(receivers=[result], must_be_in_place=True)
        for result in filter(is_tensor, results)
    }
    return Bufferization(lambda rewriter: None, accesses)
