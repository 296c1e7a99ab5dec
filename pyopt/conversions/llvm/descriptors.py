"""The struct that stands for a memref at run time:

    (allocated pointer, aligned pointer, offset, [sizes], [strides])

The element at some indices lies `offset + sum(index * stride)` elements past the aligned pointer. A memref of
rank 0 has no arrays. An unranked memref is `(rank, pointer to such a struct)`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pyopt.conversions.llvm.building import Flags, Quantity, add, blank, index_value, multiply
from pyopt.dialects import llvm
from pyopt.ir.graph import Value
from pyopt.ir.layouts import StridedLayout, multiply_extents
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type

if TYPE_CHECKING:
    from pyopt.conversions.llvm.types import LlvmRewriter

ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)
RANK, RANKED = range(2)

Member = tuple[tuple[int, ...], Quantity]  # a position in a descriptor, and what lies there


def descriptor_type(pointer: llvm.PointerType, index: Type, rank: int) -> llvm.StructType:
    arrays = (llvm.ArrayType(rank, index),) * 2 if rank else ()
    return llvm.StructType((pointer, pointer, index, *arrays))


def _positions(descriptor: Type) -> list[tuple[int, ...]]:
    """Where each scalar lies, in the order in which a function takes them."""
    assert isinstance(descriptor, llvm.StructType) and descriptor.members
    if len(descriptor.members) == 2:
        return [(RANK,), (RANKED,)]
    sizes = descriptor.members[-1]
    rank = sizes.size if isinstance(sizes, llvm.ArrayType) else 0
    return [(ALLOCATED,), (ALIGNED,), (OFFSET,), *[(array, dim) for array in (SIZES, STRIDES) for dim in range(rank)]]


def member_types(descriptor: Type) -> list[Type]:
    return [llvm.member_type(descriptor, position) for position in _positions(descriptor)]


def to_arguments(rewriter: LlvmRewriter, descriptor: Value) -> list[Value]:
    return [rewriter.value(llvm.ExtractValue(descriptor, position=at)) for at in _positions(descriptor.type)]


def from_arguments(rewriter: LlvmRewriter, memref: Type, arguments: Sequence[Value]) -> Value:
    """Packs the arguments again."""
    type = rewriter.types.convert(memref)
    return pack(rewriter, memref, _by_dimension(zip(_positions(type), arguments, strict=True)))


def build_descriptor(
    rewriter: LlvmRewriter,
    memref: MemRefType,
    pointers: tuple[Value, Value],
    offset: Quantity,
    sizes: Sequence[Quantity],
    strides: Sequence[Quantity],
    interleave: bool = False,
) -> Value:
    """`pointers` are the allocated and the aligned one. With `interleave`, each size is followed by its stride."""
    quantities: list[Quantity] = [*pointers, offset, *sizes, *strides]
    members = zip(_positions(rewriter.types.convert(memref)), quantities, strict=True)
    return pack(rewriter, memref, _by_dimension(members) if interleave else members)


def static_descriptor(rewriter: LlvmRewriter, memref: MemRefType, pointer: Value) -> Value:
    """The descriptor of a memref whose type says everything but where it lies."""
    layout = layout_of(memref)
    strides = [stride or 0 for stride in layout.strides]  # only a memref without elements has unknown ones
    return build_descriptor(
        rewriter, memref, (pointer, pointer), layout.offset or 0, memref.static_shape, strides, interleave=True
    )


def _by_dimension(members: Iterable[Member]) -> list[Member]:
    return sorted(members, key=lambda member: member[0][1:])


def pack(rewriter: LlvmRewriter, memref: Type, members: Iterable[Member]) -> Value:
    """Fills a descriptor in the given order, which each lowering takes from mlir-opt so that CHECK lines hold.

    If `members` is a generator, the ops that it makes come just before their use.
    """
    descriptor = blank(rewriter, rewriter.types.convert(memref))
    for position, member in members:
        descriptor = rewriter.value(llvm.InsertValue(descriptor, index_value(rewriter, member), position=position))
    return descriptor


def running_products(rewriter: LlvmRewriter, memref: MemRefType, sizes: Sequence[Value]) -> list[Value]:
    """The number of elements of a contiguous memref, and then its strides."""
    products = [index_value(rewriter, 1)]
    known: int | None = 1  # the last product, while the type gives it
    for size, extent in zip(reversed(sizes), reversed(memref.shape), strict=True):
        before, known = known, multiply_extents(known, extent)
        if before == 1:
            products.append(size)
        else:
            products.append(index_value(rewriter, multiply(rewriter, products[-1], size) if known is None else known))
    return products[::-1]


def layout_of(memref: MemRefType) -> StridedLayout:
    assert memref.strided, "the type converter refuses other layouts"
    return memref.strided


class Descriptor:
    """Reads a converted memref. What its type says comes as an `int`, at no cost."""

    def __init__(self, rewriter: LlvmRewriter, memref: Value) -> None:
        self.rewriter, self.struct = rewriter, rewriter.converted(memref)
        assert isinstance(memref.type, MemRefType), "an unranked memref has a descriptor of another kind"
        self.type, self.layout = memref.type, layout_of(memref.type)
        self.element = rewriter.types.convert(memref.type.element)

    def member(self, *position: int) -> Value:
        return self.rewriter.value(llvm.ExtractValue(self.struct, position=position))

    def pointers(self) -> tuple[Value, Value]:
        return self.member(ALLOCATED), self.member(ALIGNED)

    def offset(self) -> Quantity:
        return self.member(OFFSET) if self.layout.offset is None else self.layout.offset

    def size(self, dim: int) -> Quantity:
        size = self.type.shape[dim]
        return self.member(SIZES, dim) if size is None else size

    def stride(self, dim: int) -> Quantity:
        stride = self.layout.strides[dim]
        return self.member(STRIDES, dim) if stride is None else stride

    def sizes(self) -> list[Quantity]:
        return [self.size(dim) for dim in range(self.type.rank)]

    def strides(self) -> list[Quantity]:
        return [self.stride(dim) for dim in range(self.type.rank)]

    def distance(self, indices: Sequence[Quantity], overflow: Flags = llvm.NO_FLAGS) -> Quantity:
        """How many elements the one at `indices` lies past the first."""
        total: Quantity = 0
        for dim, index in enumerate(indices):
            total = add(self.rewriter, total, multiply(self.rewriter, index, self.stride(dim), overflow), overflow)
        return total

    def start(self) -> Value:
        """A pointer to the first element."""
        return self.step(self.member(ALIGNED), self.offset())

    def address(self, indices: Sequence[Value], in_bounds: bool = False) -> Value:
        """A pointer to the element at source `indices`. `in_bounds` promises LLVM that there is such an element."""
        start, overflow = self.start(), self._flags("nsw", in_bounds)
        return self.step(start, self.distance(self.rewriter.converted_all(indices), overflow), in_bounds)

    def step(self, pointer: Value, elements: Quantity, in_bounds: bool = False) -> Value:
        if elements == 0:
            return pointer
        index, flags = index_value(self.rewriter, elements), self._flags("inbounds", in_bounds)
        return self.rewriter.value(llvm.GetElementPtr.of(pointer, self.element, [index], flags))

    def _flags(self, signed: str, in_bounds: bool) -> Flags:
        """A step backward wraps when it is seen as unsigned, and a dynamic stride of a view may be negative."""
        if not in_bounds or self.rewriter.types.is_2021:
            return llvm.NO_FLAGS
        goes_forward = not self.type.layout or all(stride is not None and stride >= 0 for stride in self.layout.strides)
        return frozenset([signed, "nuw"] if goes_forward else [signed])
