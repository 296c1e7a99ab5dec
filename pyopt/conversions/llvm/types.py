"""What types become in LLVM. A target with types or memory spaces of its own subclasses the converter."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from pyopt.conversions.llvm.descriptors import descriptor_type, from_arguments, member_types, static_descriptor
from pyopt.dialects import dlti, llvm
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr, IntegerAttr, quote
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType, VectorType
from pyopt.ir.types import MAX_INTEGER_WIDTH, ComplexType, FloatType, FunctionType, IndexType, IntegerType, Type
from pyopt.rewrite.conversion import ConversionRewriter, Refused, TypeConverter
from pyopt.support.diagnostics import UsageError

AnyMemRef = MemRefType | UnrankedMemRefType


class LlvmTypes(TypeConverter):
    """`index` becomes an integer, a memref a descriptor, an n-D vector arrays, and a complex number a pair.

    A function takes a memref as the members of its descriptor or, with `bare_pointers`, as one pointer. `is_2021`
    asks for the LLVM of that year, whose pointers name what they point to.
    """

    spaces = "a number"  # what a memory space may be, for messages
    root: Op | None = None  # the op that is being converted

    def __init__(self, index_width: int = 64, bare_pointers: bool = False, is_2021: bool = False) -> None:
        super().__init__()
        self.index = IntegerType(index_width)
        self.bare_pointers, self.is_2021 = bare_pointers, is_2021
        self.bare_functions: dict[Block, set[str | None]] = {}  # in each module, those that ask for bare pointers

    @classmethod
    def at(cls, op: Op, index_bitwidth: int = 0, bare_pointers: bool = False) -> Self:
        """The converter for a pass that runs on `op` with these options."""
        if not 0 <= index_bitwidth <= MAX_INTEGER_WIDTH:
            raise UsageError(f"index-bitwidth must be from 0 to {MAX_INTEGER_WIDTH}, but is {index_bitwidth}")
        converter = cls(index_bitwidth or dlti.index_width(op) or 64, bare_pointers)
        converter.root = op
        return converter

    def lower(self, type: Type) -> Type:
        match type:
            case IndexType():
                return self.index
            case IntegerType():
                return IntegerType(type.width)
            case FloatType() if type.bit_width <= 8:
                return IntegerType(type.bit_width)
            case ComplexType():
                return llvm.StructType((self.convert(type.element),) * 2)
            case FunctionType():
                return llvm.PointerType()
            case VectorType():
                return self._lower_vector(type)
            case MemRefType() if type.strided:
                return descriptor_type(self.pointer_into(type), self.index, type.rank)
            case MemRefType():
                raise Refused(f"'{type}' is not supported: a layout must consist of strides and an offset")
            case UnrankedMemRefType():
                self.pointer_into(type)  # refuses what it would refuse in a ranked one
                return llvm.StructType((self.index, llvm.PointerType()))
            case _ if llvm.is_compatible(type):
                return type
            case llvm.ArrayType():
                return llvm.ArrayType(type.size, self.convert(type.element))
            case llvm.StructType():
                return self._lower_struct(type)
            case llvm.FuncType():
                return type.replace(result=self.convert(type.result), inputs=tuple(map(self.convert, type.inputs)))
        raise Refused(f"'{type}' has no counterpart in LLVM")

    def _lower_struct(self, type: llvm.StructType) -> Type:
        """A name stands for one body. So a struct with new members gets a new name, which must be free."""
        name = type.identifier and f"_Converted.{type.identifier}"
        lowered = llvm.StructType(tuple(map(self.convert, type.members or ())), type.packed, name)
        for op in self.root.walk() if name and self.root else ():
            written = " ".join(it.text for it in (op.attributes, *op.operand_types, *op.result_types))
            if f"struct<{quote(name or '')}," in written.replace(lowered.text.removeprefix("!llvm."), ""):
                raise Refused(f"'{type}' would become '{lowered}', but another struct has that name")
        return lowered

    def _lower_vector(self, type: VectorType) -> Type:
        if True in type.scalable[:-1]:
            raise Refused(f"'{type}' is not supported: only the last dimension of a vector may be scalable")
        lowered: Type = VectorType(type.shape[-1:] or (1,), self.convert(type.element), type.scalable[-1:])
        for size in reversed(type.shape[:-1]):
            lowered = llvm.ArrayType(size, lowered)
        return lowered

    def with_bare_pointers(self) -> Self:
        """The same converter, for one function that asks for the other calling convention."""
        converter = copy(self)
        converter.bare_pointers = True
        return converter

    def expand(self, type: Type) -> Sequence[Type]:
        converted = self.convert(type)
        if not isinstance(type, AnyMemRef):
            return (converted,)
        if not self.bare_pointers:
            return member_types(converted)
        layout = isinstance(type, MemRefType) and type.is_static and type.strided
        if not layout or None in (*layout.strides, layout.offset):
            raise Refused(f"a bare pointer can't stand for '{type}': its sizes, strides and offset must be static")
        return (self.pointer_into(type),)

    def spread(self, attributes: DictAttr, count: int) -> list[DictAttr]:
        """The attributes of the arguments that `expand` made of one. What is said of a memref fits no part of it."""
        return [attributes] if count == 1 else [NO_ATTRIBUTES] * count

    def pack(self, builder: Builder, parts: Sequence[Value], type: Type) -> Value:
        if not isinstance(type, AnyMemRef):
            return parts[0]
        assert isinstance(builder, ConversionRewriter)
        if self.bare_pointers and isinstance(type, MemRefType):
            return static_descriptor(builder, type, parts[0])
        return from_arguments(builder, type, parts)

    def pointer(self, pointee: Type, space: int = 0) -> llvm.PointerType:
        return llvm.PointerType(space, pointee if self.is_2021 else None)

    def pointer_into(self, memref: AnyMemRef) -> llvm.PointerType:
        return self.pointer(self.convert(memref.element), self.address_space(memref))

    def address_space(self, memref: AnyMemRef) -> int:
        match memref.space:
            case None:
                return 0
            case IntegerAttr(value=number) if 0 <= number < 1 << 24:
                return number
        raise Refused(f"the memory space of '{memref}' must be {self.spaces}")


LlvmRewriter = ConversionRewriter[LlvmTypes]
