"""Ops that turn a tensor into a buffer or a buffer into a tensor, that place a tensor, and that free buffers."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.bufferization.writes import may_be_written
from pyopt.dialects.memref import tensor_of
from pyopt.editions import Change
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import I1, AnyMemRef, AnyTensor, Index, RankedTensor
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import Effect
from pyopt.ir.fields import (
    operand,
    optional_attribute,
    optional_operand,
    optional_result,
    result,
    variadic_operand,
    variadic_result,
)
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, TensorType, compatible_shapes
from pyopt.ir.traits import Derived, HeapAllocation
from pyopt.ir.types import i1, index
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import AnyKind, UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

BOTH_TYPES_SHOWN = Change("2024-11-26", "conversions between tensors and buffers spell both types")

Effects = Sequence[tuple[Effect, Value | None]]


class _Bridges(Derived):
    """The tensor has the buffer's shape and element type. It may also have an encoding."""

    def __init__(self, tensor: str, buffer: str) -> None:
        plain = tensor_of(tensor, buffer)
        super().__init__(tensor, buffer, plain.derive, plain.summary)

    def verify(self, op: Op) -> None:
        tensor, buffer = sorted((*op.operand_types, *op.result_types), key=AnyMemRef.accepts)
        try:
            expected = self.derive(buffer)
        except ValueError as reason:
            raise op.error(str(reason)) from None
        if expected is not (tensor.replace(encoding=None) if isinstance(tensor, TensorType) else tensor):
            raise op.error(f"failed to verify that {self.summary}")


class ToBuffer(Op, name="bufferization.to_buffer", traits=(_Bridges("tensor", "result"),)):
    """Gives a buffer that holds a tensor. Unless it is `read_only`, it may be written, which the tensor won't see."""

    tensor = operand(AnyTensor)
    read_only = optional_attribute(UnitKind, default=False)
    result = result(AnyMemRef)
    syntax = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($result)"
    older_syntax = {BOTH_TYPES_SHOWN: "$tensor (`read_only` $read_only^)? attr-dict `:` type($result)"}

    def effects(self) -> Effects:
        """A buffer that is written must be a new one each time, so the op may be neither merged nor hoisted."""
        return [("allocate", self.result)] if not self.read_only and may_be_written(self.result) else ()

    def is_speculatable(self) -> bool:
        return True


class ToTensor(Op, name="bufferization.to_tensor", traits=(_Bridges("result", "memref"),)):
    """Reads a whole buffer as a tensor.

    `restrict` promises that nothing else changes the buffer while the tensor is in use, and `writable` lets
    bufferization overwrite it.
    """

    memref = operand(AnyMemRef, "read")
    restrict = optional_attribute(UnitKind, default=False)
    writable = optional_attribute(UnitKind, default=False)
    result = result(AnyTensor)

    _HEAD = "$memref (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($memref)"
    syntax = f"{_HEAD} `to` type($result)"
    older_syntax = {BOTH_TYPES_SHOWN: _HEAD}


class Clone(Op, name="bufferization.clone", traits=(HeapAllocation,)):
    """Makes a new buffer with the contents of another."""

    source = operand(AnyMemRef, "read")
    result = result(AnyMemRef, "allocate")
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class AllocTensor(ResultShapes, name="bufferization.alloc_tensor"):
    """Makes a tensor that gets a buffer of its own: a `copy` of another, or one without defined contents."""

    dynamic_sizes = variadic_operand(Index)
    copy = optional_operand(RankedTensor)
    size_hint = optional_operand(Index)
    memory_space = optional_attribute(AnyKind)
    result: Value[TensorType] = result(RankedTensor)
    newer_operands = {Change("2022-11-22", "a size hint on bufferization.alloc_tensor"): ("size_hint",)}

    @property
    def mixed_sizes(self) -> list[StaticOrDynamic]:
        """The sizes of a tensor that is no copy."""
        return join_mixed(self.dynamic_sizes, self.result.type.shape)

    def effects(self) -> Effects:
        return [("allocate", self.result)]

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        if not self.copy:
            return self.mixed_sizes
        return [Dimension(self.copy, axis).emit_size(builder) for axis in range(self.result.type.rank)]

    def verify(self) -> None:
        type = self.result.type
        if not self.copy:
            if len(self.dynamic_sizes) != (expected := type.shape.count(None)):
                raise self.error(f"expected {plural(expected, 'dynamic size')} for '{type}'")
        elif self.dynamic_sizes:
            raise self.error("takes no dynamic sizes when it copies a tensor")
        elif self.copy.type is not type:
            raise self.error(f"expected the copied tensor to be '{type}', but got '{self.copy.type}'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        sizes = reader.resolve_all(reader.read_list("(", reader.read_use), index)
        copy = hint = None
        if reader.accept("copy"):
            reader.expect("(")
            copy = reader.read_use()
            reader.expect(")")
        if reader.accept("size_hint"):
            reader.expect("=")
            hint = reader.resolve(reader.read_use(), index)
        attributes, type = reader.accept_attributes(), reader.read_colon_type()
        return cls(sizes, reader.resolve(copy, type) if copy else None, hint, result=type, attributes=attributes)

    def write(self, printer: Printer) -> str:
        text = f"({printer.names(self.dynamic_sizes)})"
        text += f" copy({printer.name(self.copy)})" if self.copy else ""
        text += f" size_hint={printer.name(self.size_hint)}" if self.size_hint else ""
        return f"{text}{printer.attributes(self)} : {self.result.type.text}"


class DeallocTensor(Op, name="bufferization.dealloc_tensor"):
    """Frees the buffer that a tensor will get."""

    tensor = operand(AnyTensor)
    syntax = "$tensor attr-dict `:` type($tensor)"


class MaterializeInDestination(DestinationStyle, name="bufferization.materialize_in_destination"):
    """Puts a tensor into a buffer, or into the buffer that another tensor will get.

    `restrict` promises that no tensor is made from the buffer, so that the source may be computed right there.
    """

    source = operand(AnyTensor)
    dest = operand(AnyTensor | AnyMemRef)
    restrict = optional_attribute(UnitKind, default=False)
    writable = optional_attribute(UnitKind, default=False)
    updated = optional_result(AnyTensor)
    syntax = """$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest
                attr-dict `:` functional-type(operands, results)"""

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)

    def effects(self) -> Effects:
        return () if self.results else [("write", self.dest)]

    def verify(self) -> None:
        source, dest = self.source.type, self.dest.type
        is_buffer = AnyMemRef.accepts(dest)
        if self.result_types != (() if is_buffer else (dest,)):
            raise self.error("expected no result" if is_buffer else f"expected one result of type '{dest}'")
        if self.writable != is_buffer:
            raise self.error("expected 'writable' if and only if the destination is a memref")
        if self.restrict and not is_buffer:
            raise self.error("may be 'restrict' only if the destination is a memref")
        if source.scalar is not dest.scalar:
            raise self.error("expected the source and the destination to have the same element type")
        shapes = [type.shape for type in (source, dest) if isinstance(type, ShapedType)]
        if len(shapes) == 1 or (shapes and not compatible_shapes(*shapes)):
            raise self.error(f"expected '{source}' and '{dest}' to have compatible shapes")


class Dealloc(Op, name="bufferization.dealloc"):
    """Frees each listed buffer whose condition holds, once, unless a retained memref refers to it.

    For each retained memref, a result says whether its buffer would otherwise have been freed.
    """

    memrefs = variadic_operand(AnyMemRef)
    conditions = variadic_operand(I1)
    retained = variadic_operand(AnyMemRef)
    owned = variadic_result(I1)

    @classmethod
    def build(
        cls,
        memrefs: Sequence[Value],
        conditions: Sequence[Value],
        retained: Sequence[Value] = (),
        attributes: DictAttr = NO_ATTRIBUTES,
    ) -> Self:
        return cls(memrefs, conditions, retained, owned=[i1] * len(retained), attributes=attributes)

    def verify(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("expected a condition for each memref")
        if len(self.retained) != len(self.results):
            raise self.error("expected a result for each retained memref")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        def read_memrefs() -> Sequence[Value]:
            reader.expect("(")
            values = reader.read_typed_operands()
            reader.expect(")")
            return values

        memrefs, conditions = read_memrefs() if reader.peek("(") else (), []
        if memrefs:
            reader.expect("if")
            conditions = reader.resolve_all(reader.read_list("(", reader.read_use), i1)
        retained = read_memrefs() if reader.accept("retain") else ()
        return cls.build(memrefs, conditions, retained, reader.accept_attributes())

    def write(self, printer: Printer) -> str:
        text = f" ({printer.typed(self.memrefs)}) if ({printer.names(self.conditions)})" if self.memrefs else ""
        text += f" retain ({printer.typed(self.retained)})" if self.retained else ""
        return text + printer.attributes(self)
