"""How the dialect's own ops bufferize."""

from pyopt.dialects import memref
from pyopt.dialects.bufferization import ops
from pyopt.dialects.bufferization.interface import (
    INSPECT,
    Access,
    Bufferization,
    Clash,
    Context,
    Findings,
    TypeOf,
    bufferizable,
    update,
)
from pyopt.dialects.bufferization.layouts import BufferType, contiguous_type
from pyopt.dialects.bufferization.rewriter import BufferRewriter
from pyopt.dialects.bufferization.writes import may_be_written
from pyopt.ir.graph import Value


@bufferizable
def to_tensor(op: ops.ToTensor, context: Context) -> Bufferization:
    """Without `restrict`, the buffer may change behind the back of the analysis, so the tensor gets a copy."""
    type = op.memref.type
    if op.restrict or context.options.copy_before_write or not op.is_used:
        return Bufferization(
            lambda rewriter: rewriter.if_unused.append(op),
            buffer_type=lambda value, type_of: type,
            read_only=() if op.writable else op.results,
        )

    def rewrite(rewriter: BufferRewriter) -> None:
        rewriter.explain_copy(f"the '{op.written_name}' that reads it is not 'restrict'")
        rewriter.replace_by_buffers(op, [rewriter.duplicate(op.memref)])

    return Bufferization(rewrite, buffer_type=lambda value, type_of: contiguous_type(type, type.space))


@bufferizable
def to_buffer(op: ops.ToBuffer, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        if isinstance(op.tensor.owner, ops.ToTensor):
            rewriter.replace(op, rewriter.cast(op.tensor.owner.memref, op.result.type))

    writes = not op.read_only and (not context.options.copy_before_write or may_be_written(op.result))
    return Bufferization(rewrite, {0: Access(writes=writes, lingers=True)})


@bufferizable
def alloc_tensor(op: ops.AllocTensor, context: Context) -> Bufferization | None:
    def buffer_type(value: Value, type_of: TypeOf) -> BufferType:
        if op.memory_space or op.copy:
            return contiguous_type(value.type, op.memory_space or type_of(0).space)
        return context.new_type(value)

    def rewrite(rewriter: BufferRewriter) -> None:
        if op.copy:
            buffer = rewriter.duplicate(rewriter.buffer(op.copy), space=op.memory_space)
        else:
            buffer = rewriter.allocate(rewriter.buffer_type(op.result), op.mixed_sizes)
        rewriter.replace_by_buffers(op, [buffer])

    if not context.allows(op):
        return None
    return Bufferization(rewrite, buffer_type=buffer_type, contents="new" if op.copy else "undefined")


@bufferizable
def dealloc_tensor(op: ops.DeallocTensor, context: Context) -> Bufferization | None:
    def rewrite(rewriter: BufferRewriter) -> None:
        rewriter.replace(op, memref.Dealloc(rewriter.buffer(op.tensor)))

    return Bufferization(rewrite, {0: INSPECT}) if context.allows(op) else None


@bufferizable
def materialize_in_destination(op: ops.MaterializeInDestination, context: Context) -> Bufferization | None:
    def rewrite(rewriter: BufferRewriter) -> None:
        target = rewriter.buffer(op.dest)
        rewriter.add(memref.Copy(rewriter.buffer(op.source), target))
        rewriter.replace_by_buffers(op, [target] * len(op.results))

    def tolerates(clash: Clash, findings: Findings) -> bool:
        is_own = clash.read.op is op is clash.write.op and not clash.is_repeated
        return is_own and findings.same_elements(op.source, op.dest)

    if not context.allows(op):
        return None
    accesses = {1: update(op.updated, reads=False)._replace(must_be_in_place=True)} if op.updated else {}
    return Bufferization(rewrite, accesses, tolerates=tolerates)
