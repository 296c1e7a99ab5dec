"""Pointers to the elements of a memref, which has become a flat array."""

from collections.abc import Sequence

from pyopt.conversions.spirv.types import SpirvRewriter, static_layout
from pyopt.dialects import spirv
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.folding import add_folded


class Address:
    """The place of `memref[indices]`, from values of the source. Making one emits the arithmetic."""

    def __init__(self, rewriter: SpirvRewriter, memref: Value[MemRefType], indices: Sequence[Value]) -> None:
        self.rewriter = rewriter
        self.base = rewriter.converted(memref)
        type, layout = memref.type, memref.type.strided
        if rewriter.types.is_opencl and not type.is_static and layout and layout.offset is None:
            type = type.replace(layout=layout.replace(offset=0))  # the pointer has been moved already
        offset, strides = static_layout(type)
        self.member = [] if rewriter.types.is_opencl else [self._constant(0)]  # the array, in a shader's struct
        if self.member and not indices and offset == 0:
            self.position = self.member[0]  # one zero does for both
        else:
            self.position = self._constant(offset)
        for index, stride in zip(rewriter.converted_all(indices), strides, strict=True):
            product = add_folded(rewriter, spirv.IMul(index, self._constant(stride)))
            self.position = add_folded(rewriter, spirv.IAdd(product, self.position))

    def pointer(self, further: int = 0) -> Value:
        """A pointer to the element, or to the one that lies `further` places after it."""
        rewriter, position, base = self.rewriter, self.position, self.base
        if further:
            position = add_folded(rewriter, spirv.IAdd(position, self._constant(further)))
        assert isinstance(base.type, spirv.PointerType)
        if isinstance(base.type.pointee, spirv.StructType | spirv.ArrayType):
            return rewriter.value(spirv.AccessChain.into(base, [*self.member, position]))
        return rewriter.value(spirv.PtrAccessChain(base, position, result=base.type))

    def _constant(self, number: int) -> Value:
        index_type = self.rewriter.types.index_type
        if abs(number) >= 1 << (index_type.width - 1):
            raise Refused(f"the offset or stride {number} doesn't fit in {index_type}")
        return self.rewriter.value(spirv.Constant.of(number, index_type))
