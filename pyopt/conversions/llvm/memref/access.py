"""Lowers loads, stores and copies."""

from pyopt.conversions.llvm.building import index_value, size_in_bytes
from pyopt.conversions.llvm.descriptors import ALIGNED, OFFSET, SIZES, Descriptor, layout_of
from pyopt.conversions.llvm.symbols import call_runtime
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.llvm.unranked import as_unranked
from pyopt.dialects import llvm, memref
from pyopt.ir.layouts import contiguous_strides
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern, pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def load(op: memref.Load, rewriter: LlvmRewriter) -> Op:
    source = Descriptor(rewriter, op.memref)
    address = source.address(op.indices, in_bounds=True)
    return llvm.Load(address, result=source.element, alignment=op.alignment, nontemporal=op.nontemporal)


@lowering
def store(op: memref.Store, rewriter: LlvmRewriter) -> Op:
    address = Descriptor(rewriter, op.memref).address(op.indices, in_bounds=True)
    return llvm.Store(rewriter.converted(op.value), address, alignment=op.alignment, nontemporal=op.nontemporal)


@lowering
def prefetch(op: memref.Prefetch, rewriter: LlvmRewriter) -> Op:
    address = Descriptor(rewriter, op.memref).address(op.indices)
    return llvm.Prefetch(address, is_write=int(op.is_write), hint=op.locality, cache=int(op.is_data_cache))


@lowering
def contiguous_copy(op: memref.Copy, rewriter: LlvmRewriter) -> Op:
    if not all(map(_is_contiguous, op.operand_types)):
        raise Refused("a memref may have gaps, or be in another order")
    source, target = Descriptor(rewriter, op.source), Descriptor(rewriter, op.target)
    count = index_value(rewriter, 1)
    for dim in range(source.type.rank):
        count = rewriter.value(llvm.Mul(count, source.member(SIZES, dim)))
    size = rewriter.value(llvm.Mul(count, size_in_bytes(rewriter, source.element)))
    origin, destination = (it.step(it.member(ALIGNED), it.member(OFFSET)) for it in (source, target))
    return llvm.Memcpy(destination, origin, size, is_volatile=False)


def _is_contiguous(type: Type) -> bool:
    """Whether the elements follow each other in row-major order. The stride of a dimension of size 1 is never used."""
    if not isinstance(type, MemRefType) or not type.layout:
        return isinstance(type, MemRefType)
    strides = zip(type.shape, layout_of(type).strides, contiguous_strides(type.shape), strict=True)
    return all(size == 1 or (stride is not None and stride == expected) for size, stride, expected in strides)


@pattern
def strided_copy(op: memref.Copy, rewriter: LlvmRewriter) -> Op:
    """Calls a function of MLIR's runner utilities. The stack is restored, since this may stand in a loop."""
    top = rewriter.value(llvm.StackSave(result=llvm.PointerType()))
    memrefs, one = [as_unranked(rewriter, operand) for operand in op.operands], index_value(rewriter, 1)
    slots = []
    for unranked in memrefs:
        slots.append(rewriter.value(llvm.Alloca.of(one, unranked.type, llvm.PointerType())))
        rewriter.add(llvm.Store(unranked, slots[-1]))
    element = rewriter.types.convert(op.source.type.element)
    call_runtime(rewriter, op, "memrefCopy", size_in_bytes(rewriter, element), *slots)
    return llvm.StackRestore(top)
