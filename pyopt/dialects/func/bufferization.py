"""How functions, calls and returns bufferize. A call goes by the summary of its callee."""

from collections.abc import Iterable

from pyopt.dialects import func, memref
from pyopt.dialects.bufferization.interface import (
    Access,
    Bufferization,
    Context,
    Summary,
    TypeOf,
    bufferizable,
    is_tensor,
)
from pyopt.dialects.bufferization.layouts import BufferType, contiguous_type, strided_type, without_casts
from pyopt.dialects.bufferization.rewriter import BufferRewriter
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, NO_ATTRIBUTES, Attribute, StringAttr
from pyopt.ir.constraints import AnyTensor
from pyopt.ir.graph import Value
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import FunctionType, Type

WRITABLE, LAYOUT, ACCESS = "bufferization.writable", "bufferization.buffer_layout", "bufferization.access"


def _stated(function: func.Func, position: int, key: str) -> Attribute | None:
    return function.arg_attrs[position].get(key) if function.arg_attrs else None


def _tensor_positions(types: Iterable[Type]) -> list[int]:
    return [position for position, type in enumerate(types) if AnyTensor.accepts(type)]


def buffer_signature(function: func.Func, context: Context) -> FunctionType:
    """The signature that the options and the attributes of the arguments ask for."""
    make = contiguous_type if context.options.boundary_layouts == "identity-layout-map" else strided_type

    def convert(type: Type, layout: Attribute | None = None) -> Type:
        if not AnyTensor.accepts(type):
            return type
        buffer = make(type, context.encoded_space(type))
        if layout and not (isinstance(layout, AffineMap | StridedLayout) and isinstance(buffer, MemRefType)):
            raise function.error(f"expected '{LAYOUT}' to be a layout, on a ranked tensor")
        try:
            return buffer.replace(layout=layout) if layout else buffer
        except ValueError as reason:
            raise function.error(f"has a '{LAYOUT}' that doesn't fit '{type}': {reason}") from None

    signature = function.function_type
    inputs = [convert(type, _stated(function, at, LAYOUT)) for at, type in enumerate(signature.inputs)]
    return FunctionType(tuple(inputs), tuple(map(convert, signature.results)))


def presumed_summary(function: func.Func, context: Context) -> Summary:
    """For a function whose body isn't known: all that its attributes don't rule out."""
    arguments, results = map(_tensor_positions, (function.function_type.inputs, function.function_type.results))

    def having(*accesses: str) -> list[int]:
        allowed = [None, *map(StringAttr, accesses)]
        return [at for at in arguments if _stated(function, at, ACCESS) in allowed]

    read, written = having("read", "read-write"), having("write", "read-write")
    return Summary(
        buffer_signature(function, context), read, written, dict.fromkeys(arguments, results), shared=[results]
    )


@bufferizable
def function(op: func.Func, context: Context) -> Bufferization:
    signature = buffer_signature(op, context)

    def buffer_type(argument: Value, type_of: TypeOf) -> BufferType:
        type = signature.inputs[argument.index]
        assert isinstance(type, BufferType)
        return type

    def rewrite(rewriter: BufferRewriter) -> None:
        op.function_type = signature
        for argument in op.body.arguments:
            rewriter.retype(argument)
        remaining = tuple(attributes.without(WRITABLE, LAYOUT) for attributes in op.arg_attrs or ())
        op.arg_attrs = remaining if set(remaining) - {NO_ATTRIBUTES} else None
        rewriter.changed(op)

    read_only = [argument for argument in op.body.arguments if _stated(op, argument.index, WRITABLE) is FALSE]
    return Bufferization(rewrite, buffer_type=buffer_type, read_only=read_only)


@bufferizable
def leave(op: func.Return, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        assert isinstance(op.parent_op, func.Func)
        pairs = zip(op.operands, op.parent_op.function_type.results, strict=True)
        op.set_operands([rewriter.cast(rewriter.buffer(value), type) for value, type in pairs])
        rewriter.changed(op)

    return Bufferization(rewrite)


@bufferizable
def call(op: func.Call, context: Context) -> Bufferization:
    callee = context.symbols.lookup(op, op.callee)
    assert isinstance(callee, func.Func)
    if callee not in context.summaries:
        context.presumed.add(callee)
        context.summaries[callee] = presumed_summary(callee, context)
    summary = context.summaries[callee]

    def access(position: int) -> Access:
        aliases = [op.results[at] for at in summary.aliases.get(position, ())]
        equivalents = [result for result in aliases if summary.equivalents.get(result.index) == position]
        return Access(position in summary.read, position in summary.written, aliases, equivalents, read_through=aliases)

    def buffer_type(result: Value, type_of: TypeOf | None = None) -> BufferType:
        """What the callee returns may have more or fewer static sizes than its tensor had."""
        type, plain = summary.signature.results[result.index], contiguous_type(result.type, None)
        assert isinstance(type, BufferType)
        if isinstance(type, MemRefType) and isinstance(plain, MemRefType):
            return type.replace(shape=plain.shape)
        return strided_type(result.type, type.space)

    def rewrite(rewriter: BufferRewriter) -> None:
        pairs = zip(op.operands, summary.signature.inputs, strict=True)
        arguments = [rewriter.cast(rewriter.buffer(value), type) for value, type in pairs]
        new = rewriter.add(func.Call.create(arguments, summary.signature.results, op.attributes))
        results = zip(op.results, new.results, strict=True)
        values = [rewriter.cast(value, buffer_type(old)) if is_tensor(old) else value for old, value in results]
        rewriter.replace_by_buffers(op, values)

    return Bufferization(
        rewrite,
        {position: access(position) for position in _tensor_positions(op.operand_types)},
        buffer_type,
        read_only=[op.results[at] for at in summary.read_only],
        shared=[[op.results[at] for at in group] for group in summary.shared],
        contents="new",
    )


def infer_result_layouts(function: func.Func, positions: Iterable[int], rewriter: BufferRewriter) -> None:
    """Returns buffers without the casts in front of them, where all returns then agree on the type."""
    returns = [block.last for block in function.body.blocks if isinstance(block.last, func.Return)]
    types = list(function.function_type.results)
    for position in positions:
        sources = [without_casts(op.operands[position]) for op in returns]
        if len({source.type for source in sources}) == 1:
            types[position] = sources[0].type
            for op, source in zip(returns, sources, strict=True):
                cast = op.operands[position]
                op.set_operand(position, source)
                if isinstance(cast.owner, memref.Cast) and not cast.users:
                    rewriter.erase(cast.owner)
    function.function_type = function.function_type.replace(results=tuple(types))
    rewriter.changed(function)
