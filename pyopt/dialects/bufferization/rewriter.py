"""The rewriter that ops get to replace themselves with ops on buffers.

Ops are rewritten from the top down. A tensor that has a buffer already is a `to_tensor` of it until its users have
had their turn, so the IR stays well typed, and what remains on tensors at the end finds its bridges in place.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyopt.dialects import memref, tensor
from pyopt.dialects.bufferization.copies import allocate_like, cast_or_copy, explain_copy
from pyopt.dialects.bufferization.interface import Bufferization, Context, Use, is_tensor
from pyopt.dialects.bufferization.layouts import BufferType, always_casts, contiguous_type
from pyopt.dialects.bufferization.ops import ToBuffer, ToTensor
from pyopt.ir.attributes import Attribute
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType
from pyopt.ir.symbols import FreshNames
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError


class Copies(NamedTuple):
    """The operands and results that get a new buffer, each with whether it needs the old contents."""

    operands: dict[Use, bool]
    results: dict[Value, bool]


class Globals:
    """The constant buffers of a symbol table, one for each value."""

    def __init__(self, block: Block) -> None:
        self.block, self.names = block, FreshNames(block)
        self.known = {
            (op.initial_value, op.type, op.alignment): op
            for op in block
            if isinstance(op, memref.Global) and op.constant
        }


class BufferRewriter(Rewriter):
    def __init__(
        self, context: Context, globals: dict[Block, Globals], types: Mapping[Value, BufferType], copies: Copies
    ):
        super().__init__()
        self.context, self.globals, self.types, self.copies = context, globals, types, copies
        self.if_unused: list[Op] = []  # ops to erase at the end, unless they are needed

    def bufferize(self, op: Op, bufferization: Bufferization) -> None:
        """Gives the op the copies that it needs, and lets it rewrite itself."""
        self.start_at(op)
        for position, operand in enumerate(op.operands):
            if (needs_contents := self.copies.operands.get(Use(op, position))) is not None:
                op.set_operand(position, self.as_tensor(self._new_buffer_for(operand, needs_contents), operand.type))
        bufferization.rewrite(self)

    def add_bufferized(self, op: Op) -> Value:
        """Inserts a new op on tensors, rewrites it in place if the options allow, and gives its result."""
        bufferization, stand_in = self.context.describe(self.add(op)), Op.create(op.results)
        if bufferization:
            with self.at(self.block, self.anchor):
                self.bufferize(op, bufferization)
        stand_in.erase()
        return stand_in.operands[0]

    # Between tensors and buffers.

    def buffer_type(self, value: Value) -> BufferType:
        if isinstance(value.owner, ToTensor):
            return value.owner.memref.type
        return self.types.get(value) or self.context.unknown_type(value)

    def buffer(self, value: Value) -> Value:
        """The buffer of a tensor. Any other value is its own."""
        if not is_tensor(value):
            return value
        if isinstance(value.owner, ToTensor):
            return value.owner.memref
        with self.at(value.block, _after(value)):
            self.if_unused.append(bridge := self.add(ToBuffer(value, result=self.buffer_type(value))))
        return bridge.result

    def as_tensor(self, buffer: Value, type: Type) -> Value:
        self.if_unused.append(bridge := self.add(ToTensor(buffer, result=type)))
        return bridge.result

    def replace_by_buffers(self, op: Op, values: Sequence[Value]) -> None:
        """Replaces the op by a buffer for each tensor among its results, and by a value for each other result."""
        replacements = []
        for result, value in zip(op.results, values, strict=True):
            if (needs_contents := self.copies.results.get(result)) is not None:
                value = self.duplicate(value, needs_contents)
            replacements.append(self.as_tensor(value, result.type) if is_tensor(result) else value)
        self.replace(op, replacements)

    def retype(self, value: Value) -> None:
        """Makes a buffer of a result or block argument, if it is a tensor."""
        if is_tensor(value):
            users, type, value.type = set(value.users), value.type, self.buffer_type(value)
            with self.at(value.block, _after(value)):
                value.replace_uses(self.as_tensor(value, type), where=users.__contains__)

    def use_buffers(self, op: Op) -> None:
        """For an op that takes buffers as well as tensors."""
        op.set_operands([self.buffer(operand) for operand in op.operands])
        self.changed(op)

    # New buffers.

    def allocate(self, type: BufferType, sizes: Sequence[StaticOrDynamic]) -> Value:
        """`sizes` has an entry for each dimension, though only those count that are dynamic in `type`."""
        assert isinstance(type, MemRefType)
        dynamic = [self.index(size) for size, static in zip(sizes, type.shape, strict=True) if static is None]
        self.if_unused.append(
            op := self.add(memref.Alloc(dynamic, alignment=self.context.options.alignment, result=type))
        )
        return op.result

    def duplicate(self, buffer: Value, with_contents: bool = True, space: Attribute | None = None) -> Value:
        """A contiguous buffer of the same shape, by default in the same memory space."""
        assert isinstance(buffer.type, BufferType)
        type = contiguous_type(self._ranked(buffer), space or buffer.type.space)
        assert isinstance(type, MemRefType)
        copy = allocate_like(self, buffer, type, self.context.options.alignment)
        if with_contents:
            self.add(memref.Copy(buffer, copy))
        return copy

    def cast(self, buffer: Value, type: Type) -> Value:
        """The buffer in another type, as a copy if its layout may not fit."""
        if buffer.type is type:
            return buffer
        assert isinstance(buffer.type, BufferType) and isinstance(type, BufferType)
        if not always_casts(buffer.type, type):
            self.explain_copy(f"'{buffer.type}' may not have the layout of '{type}'")
        return cast_or_copy(self, buffer, type, self.context.options.alignment)

    def explain_copy(self, reason: str) -> None:
        explain_copy(self.location, reason)

    def _new_buffer_for(self, value: Value, with_contents: bool) -> Value:
        type = self._ranked(value)
        if with_contents or isinstance(value.owner, ToTensor):
            return self.duplicate(self.buffer(value), with_contents)
        sizes = [self._size_of(value, axis) if size is None else size for axis, size in enumerate(type.shape)]
        return self.allocate(contiguous_type(type, self.buffer_type(value).space), sizes)

    def _size_of(self, value: Value, axis: int) -> Value:
        """Asks the tensor, so that one that stays needs no buffer just for its size."""
        return self.add_bufferized(tensor.Dim(value, self.constant(axis)))

    def _ranked(self, value: Value) -> ShapedType:
        if not isinstance(value.type, ShapedType):
            raise CompileError(self.location, f"can't copy a '{value.type}', whose rank is unknown")
        return value.type


def _after(value: Value) -> Op | None:
    return value.owner.first if isinstance(value.owner, Block) else value.owner.next
