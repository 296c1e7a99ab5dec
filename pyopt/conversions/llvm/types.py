"""What types become in LLVM. A target with types or memory spaces of its own subclasses the converter."""

from collections.abc import Sequence
from typing import Self

from pyopt.conversions.llvm.descriptors import descriptor_type, from_arguments, member_types, static_descriptor
from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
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

    def __init__(self, index_width: int = 64, bare_pointers: bool = False, is_2021: bool = False) -> None:
        super().__init__()
        self.index = IntegerType(index_width)
        self.bare_pointers, self.is_2021 = bare_pointers, is_2021

    @classmethod
    def at(cls, op: Op, index_bitwidth: int = 0, bare_pointers: bool = False) -> Self:
        """The converter for a pass that runs on `op` with these options."""
        if not 0 <= index_bitwidth <= MAX_INTEGER_WIDTH:
            raise UsageError(f"index-bitwidth must be from 0 to {MAX_INTEGER_WIDTH}, but is {index_bitwidth}")
        return cls(index_bitwidth or 64, bare_pointers)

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
            case llvm.StructType(members=tuple(members), identifier=name):
                return llvm.StructType(tuple(map(self.convert, members)), type.packed, name and f"_Converted.{name}")
            case llvm.FuncType():
                return type.replace(result=self.convert(type.result), inputs=tuple(map(self.convert, type.inputs)))
        raise Refused(f"'{type}' has no counterpart in LLVM")

    def _lower_vector(self, type: VectorType) -> Type:
        if True in type.scalable[:-1]:
            raise Refused(f"'{type}' is not supported: only the last dimension of a vector may be scalable")
        lowered: Type = VectorType(type.shape[-1:] or (1,), self.convert(type.element), type.scalable[-1:])
        for size in reversed(type.shape[:-1]):
            lowered = llvm.ArrayType(size, lowered)
        return lowered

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
