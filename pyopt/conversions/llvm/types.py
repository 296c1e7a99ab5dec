"""What types become in LLVM, on an NVIDIA GPU."""

from collections.abc import Sequence

from pyopt.conversions.llvm.descriptors import descriptor_type, from_arguments, member_types, static_descriptor
from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.dialects import gpu, llvm, nvvm
from pyopt.editions import current_edition
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import IndexType, IntegerType, Type
from pyopt.rewrite.conversion import ConversionRewriter, Refused, TypeConverter
from pyopt.syntax.attributes.enums import EnumAttr

# Private memory is the stack, which LLVM hands out as generic pointers.
_SPACES = {"global": nvvm.GLOBAL_SPACE, "workgroup": nvvm.SHARED_SPACE, "private": nvvm.GENERIC_SPACE}


class LlvmTypes(TypeConverter):
    """`index` becomes an integer, a memref a descriptor, and a matrix the fragment that one thread holds.

    A function takes a memref as the members of its descriptor or, with `bare_pointers`, as one pointer.
    """

    def __init__(self, index_width: int = 64, bare_pointers: bool = False) -> None:
        super().__init__()
        self.index = IntegerType(index_width)
        self.bare_pointers = bare_pointers
        self.is_2021 = not current_edition().has(nvvm.WMMA_ATTRIBUTES)

    def lower(self, type: Type) -> Type:
        match type:
            case IndexType():
                return self.index
            case IntegerType():
                return IntegerType(type.width)
            case VectorType() if type.rank == 1 and not type.is_scalable:
                return type.with_element(self.convert(type.element))
            case VectorType():
                raise Refused(f"'{type}' is not supported: vectors must have one dimension, of fixed size")
            case MemRefType() if type.strided:
                return descriptor_type(self.pointer_into(type), self.index, type.rank)
            case MemRefType():
                raise Refused(f"'{type}' is not supported: a layout must consist of strides and an offset")
            case gpu.MmaMatrixType():
                return Fragment.of(type).type
        if not llvm.is_compatible(type):
            raise Refused(f"'{type}' has no counterpart in LLVM")
        return type

    def expand(self, type: Type) -> Sequence[Type]:
        converted = self.convert(type)
        if not isinstance(type, MemRefType):
            return (converted,)
        if not self.bare_pointers:
            return member_types(converted)
        layout = type.strided
        if not layout or None in (*type.shape, *layout.strides, layout.offset):
            raise Refused(f"a bare pointer can't stand for '{type}': its sizes, strides and offset must be static")
        return (self.pointer_into(type),)

    def pack(self, builder: Builder, parts: Sequence[Value], type: Type) -> Value:
        if not isinstance(type, MemRefType):
            return parts[0]
        assert isinstance(builder, ConversionRewriter)
        if self.bare_pointers:
            return static_descriptor(builder, type, parts[0])
        return from_arguments(builder, type, parts)

    def pointer(self, pointee: Type, space: int = nvvm.GENERIC_SPACE) -> llvm.PointerType:
        return llvm.PointerType(space, pointee if self.is_2021 else None)

    def pointer_into(self, memref: MemRefType) -> llvm.PointerType:
        return self.pointer(self.convert(memref.element), address_space(memref))


def address_space(memref: MemRefType) -> int:
    match memref.space:
        case None:
            return nvvm.GENERIC_SPACE
        case IntegerAttr(value=number) if 0 <= number < 1 << 24:
            return number
        case EnumAttr(enum=gpu.AddressSpace.name, word=word):
            return _SPACES[word]
    raise Refused(f"the memory space of '{memref}' must be a number or a #gpu.address_space")


LlvmRewriter = ConversionRewriter[LlvmTypes]
