"""Lowers allocation on the stack and on the heap."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.conversions.llvm.building import converted_quantities, index_value, move_to_space, size_in_bytes, split_at
from pyopt.conversions.llvm.descriptors import ALLOCATED, build_descriptor, running_products
from pyopt.conversions.llvm.elementwise import row_type
from pyopt.conversions.llvm.symbols import call_runtime
from pyopt.conversions.llvm.types import LlvmRewriter, LlvmTypes
from pyopt.conversions.llvm.unranked import POINTER_BYTES, reader_of
from pyopt.dialects import llvm, memref
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import ScalarType, Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_MALLOC_ALIGNMENT = 16


def check_contiguous(type: MemRefType) -> None:
    if type.layout:
        raise Refused(f"'{type}' must have the default layout")


def _extents(op: memref.Allocation, rewriter: LlvmRewriter) -> tuple[Value, list[Value], list[Value]]:
    """The number of elements, the sizes and the strides."""
    check_contiguous(op.result.type)
    sizes = [index_value(rewriter, size) for size in converted_quantities(rewriter, op.mixed_sizes)]
    count, *strides = running_products(rewriter, op.result.type, sizes)
    return count, sizes, strides


@lowering
def alloca(op: memref.Alloca, rewriter: LlvmRewriter) -> Value:
    type = op.result.type
    element, pointer = rewriter.types.convert(type.element), rewriter.types.pointer_into(type)
    count, sizes, strides = _extents(op, rewriter)
    if rewriter.types.is_2021:  # MLIR 13 reserves an element for each byte, and its output is matched op for op
        count = size_in_bytes(rewriter, element, count)
    alignment = op.alignment and max(op.alignment, _needed_alignment(rewriter.types, type.element))
    start = rewriter.value(llvm.Alloca.of(count, element, pointer, alignment=alignment))
    return build_descriptor(rewriter, type, (start, start), 0, sizes, strides)


@lowering
def alloca_scope(op: memref.AllocaScope, rewriter: LlvmRewriter) -> Sequence[Value]:
    rest, body = split_at(rewriter, op), op.body.entry
    top = rewriter.value(llvm.StackSave(result=llvm.PointerType()))
    rewriter.add(llvm.Br(target=rewriter.move_block(body, rest.region, after=rewriter.block)))
    terminator = body.terminator
    results = rewriter.converted_all(terminator.operands)
    rewriter.move_to(body).add(llvm.StackRestore(top))
    rewriter.add(llvm.Br(target=rest))
    rewriter.erase(terminator)
    return results


class Heap(NamedTuple):
    """The functions that allocate and free. The generic ones are for the user to define."""

    is_aligned: bool = False
    is_generic: bool = False

    def patterns(self) -> list[Pattern]:
        return [Pattern(self.alloc, (memref.Alloc,), True), Pattern(self.dealloc, (memref.Dealloc,), True)]

    def alloc(self, op: memref.Alloc, rewriter: LlvmRewriter) -> Value:
        type = op.result.type
        count, sizes, strides = _extents(op, rewriter)
        size = size_in_bytes(rewriter, rewriter.types.convert(type.element), count)
        pointers = (self._aligned_alloc if self.is_aligned else self._malloc)(op, rewriter, size)
        return build_descriptor(rewriter, type, pointers, 0, sizes, strides)

    def _malloc(self, op: memref.Alloc, rewriter: LlvmRewriter, size: Value) -> tuple[Value, Value]:
        """Asks for spare bytes, and skips as many as it takes to be aligned."""
        element, alignment = op.result.type.element, None
        if op.alignment:
            alignment = index_value(rewriter, max(op.alignment, _needed_alignment(rewriter.types, element)))
        elif not isinstance(element, ScalarType):
            alignment = size_in_bytes(rewriter, rewriter.types.convert(element))
        size = rewriter.value(llvm.Add(size, alignment)) if alignment else size
        allocated = self._allocate(op, rewriter, "_mlir_memref_to_llvm_alloc" if self.is_generic else "malloc", size)
        if not alignment:
            return allocated, allocated
        address = rewriter.value(llvm.PtrToInt(allocated, result=rewriter.types.index))
        return allocated, rewriter.value(llvm.IntToPtr(_round_up(rewriter, address, alignment), result=allocated.type))

    def _aligned_alloc(self, op: memref.Alloc, rewriter: LlvmRewriter, size: Value) -> tuple[Value, Value]:
        """C wants a size that is a multiple of the alignment."""
        type = op.result.type
        element_bytes = _byte_count(rewriter.types.convert(type.element))
        number = op.alignment or max(_MALLOC_ALIGNMENT, _power_of_two(element_bytes))
        number = max(number, _needed_alignment(rewriter.types, type.element))
        alignment = index_value(rewriter, number)
        is_plain = isinstance(type.element, ScalarType | VectorType)  # the size of a struct depends on the target
        if not is_plain or math.prod(filter(None, type.shape)) * element_bytes % number:
            size = _round_up(rewriter, size, alignment)
        allocated = self._allocate(op, rewriter, self._name("aligned_alloc"), alignment, size)
        return allocated, allocated

    def _allocate(self, op: memref.Alloc, rewriter: LlvmRewriter, name: str, *arguments: Value) -> Value:
        pointer = call_runtime(rewriter, op, name, *arguments, result=llvm.PointerType()).result
        return move_to_space(rewriter, pointer, rewriter.types.pointer_into(op.result.type))

    def dealloc(self, op: memref.Dealloc, rewriter: LlvmRewriter) -> Op:
        allocated = move_to_space(rewriter, reader_of(rewriter, op.memref).member(ALLOCATED), llvm.PointerType())
        return call_runtime(rewriter, op, self._name("free"), allocated)

    def _name(self, function: str) -> str:
        return f"_mlir_memref_to_llvm_{function}" if self.is_generic else function


def _round_up(rewriter: LlvmRewriter, number: Value, multiple: Value) -> Value:
    beyond = rewriter.value(llvm.Add(number, rewriter.value(llvm.Sub(multiple, index_value(rewriter, 1)))))
    return rewriter.value(llvm.Sub(beyond, rewriter.value(llvm.URem(beyond, multiple))))


def _byte_count(type: Type) -> int:
    """The size of a converted type. Numbers and vectors are padded to a power of two; a struct is not padded."""
    match type:
        case llvm.ArrayType():
            return type.size * _byte_count(type.element)
        case llvm.StructType():
            return sum(map(_byte_count, type.members or ()))
    bits = type.scalar.bit_width if isinstance(type.scalar, ScalarType) else 8 * POINTER_BYTES
    return _power_of_two(-(-bits * (type.element_count if isinstance(type, VectorType) else 1) // 8))


def _power_of_two(least: int) -> int:
    return 1 << max(least - 1, 0).bit_length()


def _needed_alignment(types: LlvmTypes, element: Type) -> int:
    """Loads take a vector to be aligned to its size. That may be more than allocators give, or than the op asks."""
    size = _byte_count(row_type(types.convert(element))) if isinstance(element, VectorType) else 1
    return size if size > _MALLOC_ALIGNMENT else 1
