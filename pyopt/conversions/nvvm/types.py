"""The types and memory spaces that an NVIDIA GPU adds to LLVM's."""

from pyopt.conversions.llvm.descriptors import ALIGNED
from pyopt.conversions.llvm.types import AnyMemRef, LlvmTypes
from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.dialects import gpu, nvvm
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr
from pyopt.ir.shaped import UnrankedMemRefType, VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.syntax.attributes.enums import EnumAttr

# Private memory is the stack, which LLVM hands out as generic pointers.
_SPACES = {"global": nvvm.GLOBAL_SPACE, "workgroup": nvvm.SHARED_SPACE, "private": nvvm.GENERIC_SPACE}


class NvvmTypes(LlvmTypes):
    """A matrix becomes the fragment that one thread holds."""

    spaces = "a number or a #gpu.address_space"

    def lower(self, type: Type) -> Type:
        match type:
            case gpu.MmaMatrixType():
                return Fragment.of(type).type
            case VectorType() if type.rank != 1 or type.is_scalable:
                raise Refused(f"'{type}' is not supported: vectors must have one dimension, of fixed size")
            case UnrankedMemRefType():
                raise Refused(f"'{type}' is not supported: a kernel's memrefs must have a rank")
        return super().lower(type)

    def spread(self, attributes: DictAttr, count: int) -> list[DictAttr]:
        """What is said of a memref, such as `llvm.noalias`, holds for the one pointer through which it is accessed."""
        return [attributes if count == 1 or at == ALIGNED else NO_ATTRIBUTES for at in range(count)]

    def address_space(self, memref: AnyMemRef) -> int:
        match memref.space:
            case EnumAttr(enum=gpu.AddressSpace.name, word=word):
                return _SPACES[word]
        return super().address_space(memref)
