"""An unranked memref at run time: its rank, and a pointer to a ranked descriptor that lies on the stack."""

from collections.abc import Callable

from pyopt.conversions.llvm.building import index_value, spill
from pyopt.conversions.llvm.descriptors import ALIGNED, ALLOCATED, OFFSET, RANK, RANKED, Descriptor, pack
from pyopt.conversions.llvm.symbols import call_runtime
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import llvm
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.types import Type, i8

POINTER_BYTES = 8  # the most that any target needs


class Unranked:
    """Reads the converted value `struct` of an unranked memref of this `type`."""

    def __init__(self, rewriter: LlvmRewriter, type: Type, struct: Value) -> None:
        assert isinstance(type, UnrankedMemRefType)
        self.rewriter, self.type, self.struct = rewriter, type, struct
        self.pointer = rewriter.types.pointer_into(type)

    @staticmethod
    def of(rewriter: LlvmRewriter, memref: Value) -> "Unranked":
        return Unranked(rewriter, memref.type, rewriter.converted(memref))

    def rank(self) -> Value:
        return self.rewriter.value(llvm.ExtractValue(self.struct, position=(RANK,)))

    def ranked(self) -> "Stored":
        return Stored(
            self.rewriter, self.pointer, self.rewriter.value(llvm.ExtractValue(self.struct, position=(RANKED,)))
        )

    def byte_count(self) -> Value:
        """The size of the ranked descriptor: two pointers, and `2 * rank + 1` indices."""
        rewriter = self.rewriter
        numbers = 1, 2, -(-rewriter.types.index.width // 8), POINTER_BYTES
        one, two, index_bytes, pointer_bytes = (index_value(rewriter, number) for number in numbers)
        pointers = rewriter.value(llvm.Mul(two, pointer_bytes))
        indices = rewriter.value(llvm.Add(rewriter.value(llvm.Mul(two, self.rank())), one))
        return rewriter.value(llvm.Add(pointers, rewriter.value(llvm.Mul(indices, index_bytes))))

    def copied_to_heap(self, near: Op) -> Value:
        """A function returns this, as its stack is about to go."""
        rewriter = self.rewriter
        return self._copied(lambda size: call_runtime(rewriter, near, "malloc", size, result=llvm.PointerType()).result)

    def moved_to_stack(self, near: Op) -> Value:
        """A caller does this with what a function returned."""
        return self._copied(lambda size: stack_bytes(self.rewriter, size), free_near=near)

    def _copied(self, allocate: Callable[[Value], Value], free_near: Op | None = None) -> Value:
        rewriter, size = self.rewriter, self.byte_count()
        target, source = allocate(size), self.ranked().address
        rewriter.add(llvm.Memcpy(target, source, size, is_volatile=False))
        if free_near:
            call_runtime(rewriter, free_near, "free", source)
        members = (((at,), self.rank() if at == RANK else target) for at in (RANK, RANKED))
        return pack(rewriter, self.type, members)


class Stored:
    """A ranked descriptor at `address`, whose rank is known only at run time."""

    def __init__(self, rewriter: LlvmRewriter, pointer: llvm.PointerType, address: Value) -> None:
        self.rewriter, self.pointer, self.address = rewriter, pointer, address

    def place_of(self, member: int) -> Value:
        """Where `ALLOCATED`, `ALIGNED` or `OFFSET` lies."""
        return (
            self.rewriter.value(llvm.GetElementPtr.of(self.address, self.pointer, [member])) if member else self.address
        )

    def member(self, member: int) -> Value:
        type = self.rewriter.types.index if member == OFFSET else self.pointer
        return self.rewriter.value(llvm.Load(self.place_of(member), result=type))

    def pointers(self) -> tuple[Value, Value]:
        return self.member(ALLOCATED), self.member(ALIGNED)

    def store(self, *members: Value) -> None:
        """Sets the pointers, and the offset if it is given."""
        for member, value in enumerate(members):
            self.rewriter.add(llvm.Store(value, self.place_of(member)))

    def index_place(self, member: int) -> Value:
        """Where `OFFSET` or the first of the `SIZES` lies. The other indices follow without a gap."""
        head = llvm.StructType((self.pointer,) * OFFSET + (self.rewriter.types.index,) * (member + 1 - OFFSET))
        indices = llvm.GetElementPtr.index_fields([0, member])
        return self.rewriter.value(
            llvm.GetElementPtr(self.address, **indices, elem_type=head, result=self.address.type)
        )


def stack_bytes(rewriter: LlvmRewriter, size: Value) -> Value:
    """Room for a descriptor. Bytes would otherwise have no alignment, which the loads from it assume."""
    return rewriter.value(llvm.Alloca.of(size, i8, llvm.PointerType(), alignment=POINTER_BYTES))


def new_unranked(rewriter: LlvmRewriter, type: Type, rank: Value) -> tuple[Value, Stored, Value]:
    """An unranked memref, its ranked descriptor, which is yet to be filled, and the size of that."""
    unfinished = Unranked(rewriter, type, pack(rewriter, type, [((RANK,), rank)]))
    size = unfinished.byte_count()
    address = stack_bytes(rewriter, size)
    struct = rewriter.value(llvm.InsertValue(unfinished.struct, address, position=(RANKED,)))
    return struct, Stored(rewriter, unfinished.pointer, address), size


def as_unranked(rewriter: LlvmRewriter, memref: Value) -> Value:
    """The converted value of any memref, as if it had no rank."""
    type, struct = memref.type, rewriter.converted(memref)
    if not isinstance(type, MemRefType):
        return struct
    slot, rank = spill(rewriter, struct), index_value(rewriter, type.rank)
    return pack(rewriter, UnrankedMemRefType(type.element, type.space), [((RANK,), rank), ((RANKED,), slot)])


def reader_of(rewriter: LlvmRewriter, memref: Value) -> Descriptor | Stored:
    """Has the `pointers` of any memref, and its offset as a `member`."""
    return (
        Descriptor(rewriter, memref) if isinstance(memref.type, MemRefType) else Unranked.of(rewriter, memref).ranked()
    )
