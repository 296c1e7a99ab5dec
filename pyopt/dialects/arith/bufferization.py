"""How constants, selections and index casts of tensors bufferize."""

from pyopt.dialects import arith, linalg, memref
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects.bufferization.families import passing
from pyopt.dialects.bufferization.interface import Bufferization, Context, bufferizable, view
from pyopt.dialects.bufferization.layouts import contiguous_type
from pyopt.dialects.bufferization.rewriter import BufferRewriter, Globals
from pyopt.ir.graph import Block, Region
from pyopt.ir.shaped import MemRefType, TensorType, spell_shape
from pyopt.ir.traits import SymbolTable
from pyopt.ir.types import i1


@bufferizable
def constant(op: arith.Constant, context: Context) -> Bufferization:
    """Becomes a constant global, which holds the very same attribute."""

    def rewrite(rewriter: BufferRewriter) -> None:
        type, alignment = rewriter.buffer_type(op.result), context.options.alignment
        assert isinstance(type, MemRefType)
        block = next(outer for outer in op.ancestors() if outer.has(SymbolTable)).regions[0].entry
        if block not in rewriter.globals:
            rewriter.globals[block] = Globals(block)
        globals = rewriter.globals[block]
        if (key := (op.value, type, alignment)) not in globals.known:
            name = globals.names.like(f"__constant_{spell_shape(type.shape) or 'x'}{type.element}")
            new = memref.Global(
                sym_name=name,
                sym_visibility="private",
                type=type,
                initial_value=op.value,
                constant=True,
                alignment=alignment,
            )
            with rewriter.at(block, block.first):
                globals.known[key] = rewriter.add(new)
        rewriter.replace_by_buffers(
            op, [rewriter.value(memref.GetGlobal(symbol=globals.known[key].sym_name, result=type))]
        )

    return Bufferization(rewrite, read_only=op.results)


@bufferizable
def select(op: arith.Select, context: Context) -> Bufferization | None:
    """A selection element by element must become a linalg op first."""
    access = view(op.result)._replace(receivers=op.results)
    return passing(op, {1: access, 2: access}) if op.condition.type is i1 else None


@bufferizable
def index_cast(op: arith.IndexCast, context: Context) -> Bufferization | None:
    """The elements may change their size, so the result needs a buffer of its own."""

    def rewrite(rewriter: BufferRewriter) -> None:
        source = rewriter.buffer(op.source)
        target = rewriter.allocate(rewriter.buffer_type(op.result), sizes_of(rewriter, source))
        payload = Block([source.type.scalar, target.type.scalar], op.location)
        with rewriter.at(payload):
            rewriter.add(
                linalg.Yield([rewriter.value(arith.IndexCast(payload.arguments[0], result=target.type.scalar))])
            )
        rewriter.add(linalg.Map([source], [target], result_tensors=[], body=Region(payload)))
        rewriter.replace_by_buffers(op, [target])

    if not isinstance(op.result.type, TensorType):
        return None
    return Bufferization(rewrite, buffer_type=lambda value, type_of: contiguous_type(value.type, type_of(0).space))
