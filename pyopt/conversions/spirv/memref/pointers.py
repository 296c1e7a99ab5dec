"""Casts of memrefs, most of which only OpenCL can do, since it has pointers as values.

The pointer of a memref with a static offset stops short by that offset. With a dynamic one, it is to the first element.
"""

from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import memref, spirv
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def cast(op: memref.Cast, rewriter: SpirvRewriter) -> Outcome:
    pointer = _same_pointer(op.source, op.result, rewriter)
    if (_offset_of(op.source) or 0) != (_offset_of(op.result) or 0):
        return Refusal("it changes whether an offset is static")
    return pointer


@lowering
def reinterpret(op: memref.ReinterpretCast, rewriter: SpirvRewriter) -> Outcome:
    pointer, (offset,) = _same_pointer(op.source, op.result, rewriter), op.static_offsets
    if _offset_of(op.source) is None and rewriter.types.exact:
        return Refusal("the start of its source's allocation is not known")
    if _offset_of(op.result) is not None or offset == 0:
        return pointer
    if offset is None:
        distance = rewriter.converted(op.offsets[0])
    else:
        distance = rewriter.value(spirv.Constant.of(offset, rewriter.types.index_type))
    if isinstance(pointer.type, spirv.PointerType) and isinstance(pointer.type.pointee, spirv.SpirvType):
        return Refusal("only OpenCL's pointers to elements can move")
    return spirv.InBoundsPtrAccessChain(pointer, distance, result=pointer.type)


@lowering
def change_space(op: memref.MemorySpaceCast, rewriter: SpirvRewriter) -> Outcome:
    """The way from one storage class to another leads through `Generic`."""
    pointer, target = rewriter.converted(op.source), rewriter.types.convert(op.result.type)
    assert isinstance(op.source.type, MemRefType) and isinstance(target, spirv.PointerType)
    generic = target.replace(storage_class="Generic")
    if pointer.type is target:
        return pointer
    if storage_class_of(op.source.type) != "Generic":
        pointer = rewriter.value(spirv.PtrCastToGeneric(pointer, result=generic))
    return pointer if target is generic else spirv.GenericCastToPtr(pointer, result=target)


@lowering
def address(op: memref.ExtractAlignedPointerAsIndex, rewriter: SpirvRewriter) -> Outcome:
    if _offset_of(op.source) is None and rewriter.types.exact:
        return Refusal("the start of its source's allocation is not known")
    return spirv.ConvertPtrToU(rewriter.converted(op.source), result=rewriter.types.index_type)


def _same_pointer(source: Value, result: Value, rewriter: SpirvRewriter) -> Value:
    pointer, target = rewriter.converted(source), rewriter.types.convert(result.type)
    if pointer.type is not target:
        raise Refused(f"it would cast '{pointer.type}' to '{target}'")
    return pointer


def _offset_of(value: Value) -> int | None:
    return value.type.strided.offset if isinstance(value.type, MemRefType) and value.type.strided else None
