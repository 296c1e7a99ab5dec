"""Short sequences of LLVM ops that the lowerings of all dialects need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, Type, i32, i64, index
from pyopt.rewrite.conversion import Refused

if TYPE_CHECKING:
    from pyopt.conversions.llvm.types import LlvmRewriter

Quantity = Value | int  # a size, stride or offset
Flags = frozenset[str]


def constant(rewriter: LlvmRewriter, number: float, type: Type) -> Value:
    """A number, or a vector with that number in each lane."""
    return rewriter.value(llvm.Constant(value=number_attr(number, type), result=type))


def index_value(rewriter: LlvmRewriter, quantity: Quantity, type: Type | None = None) -> Value:
    """A value itself, or a constant for an `int`, in `type` or else in the type that `index` becomes."""
    if isinstance(quantity, Value):
        return quantity
    if not -(1 << 63) <= quantity < 1 << 63:
        raise Refused(f"it needs the size, stride or offset {quantity}, which no index holds")
    return rewriter.value(llvm.Constant(value=IntegerAttr(quantity, index), result=type or rewriter.types.index))


def converted_quantities(rewriter: LlvmRewriter, quantities: Sequence[Quantity]) -> list[Quantity]:
    return [quantity if isinstance(quantity, int) else rewriter.converted(quantity) for quantity in quantities]


def multiply(rewriter: LlvmRewriter, first: Quantity, second: Quantity, overflow: Flags = llvm.NO_FLAGS) -> Quantity:
    if isinstance(first, int) and isinstance(second, int):
        return first * second
    if 0 in (first, second):
        return 0
    if 1 in (first, second):
        return second if first == 1 else first
    return rewriter.value(llvm.Mul(index_value(rewriter, first), index_value(rewriter, second), overflow=overflow))


def add(rewriter: LlvmRewriter, first: Quantity, second: Quantity, overflow: Flags = llvm.NO_FLAGS) -> Quantity:
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    if 0 in (first, second):
        return second if first == 0 else first
    return rewriter.value(llvm.Add(index_value(rewriter, first), index_value(rewriter, second), overflow=overflow))


def resize(rewriter: LlvmRewriter, value: Value, type: Type, signed: bool = True) -> Value:
    """An integer, or a vector of them, in another width."""
    source, target = value.type.scalar, type.scalar
    assert isinstance(source, IntegerType) and isinstance(target, IntegerType)
    if source.width == target.width:
        return value
    kind = llvm.Trunc if source.width > target.width else llvm.SExt if signed else llvm.ZExt
    return rewriter.value(kind(value, result=type))


def bitcast(rewriter: LlvmRewriter, value: Value, type: Type) -> Value:
    return value if value.type is type else rewriter.value(llvm.Bitcast(value, result=type))


def move_to_space(rewriter: LlvmRewriter, pointer: Value, type: llvm.PointerType) -> Value:
    return pointer if pointer.type is type else rewriter.value(llvm.AddrSpaceCast(pointer, result=type))


def blank(rewriter: LlvmRewriter, type: Type) -> Value:
    """A vector or struct that is yet to be filled."""
    return rewriter.value((llvm.Undef if rewriter.types.is_2021 else llvm.Poison)(result=type))


def struct_of(rewriter: LlvmRewriter, type: Type, members: Sequence[Value]) -> Value:
    struct = blank(rewriter, type)
    for position, member in enumerate(members):
        struct = rewriter.value(llvm.InsertValue(struct, member, position=(position,)))
    return struct


def members_of(rewriter: LlvmRewriter, struct: Value) -> list[Value]:
    assert isinstance(struct.type, llvm.StructType) and struct.type.members
    return [rewriter.value(llvm.ExtractValue(struct, position=(at,))) for at in range(len(struct.type.members))]


def lane_of(rewriter: LlvmRewriter, vector: Value, lane: int) -> Value:
    return rewriter.value(llvm.ExtractElement(vector, constant(rewriter, lane, i32)))


def vector_of(rewriter: LlvmRewriter, type: VectorType, make_lane: Callable[[int], Value]) -> Value:
    vector = blank(rewriter, type)
    for lane in range(type.element_count):
        vector = rewriter.value(llvm.InsertElement(vector, make_lane(lane), constant(rewriter, lane, i32)))
    return vector


def stack_slot(rewriter: LlvmRewriter, type: Type) -> Value:
    one = index_value(rewriter, 1, None if rewriter.types.is_2021 else i64)
    return rewriter.value(llvm.Alloca.of(one, type, rewriter.types.pointer(type)))


def spill(rewriter: LlvmRewriter, value: Value) -> Value:
    """A pointer to a copy of `value` on the stack."""
    slot = stack_slot(rewriter, value.type)
    rewriter.add(llvm.Store(value, slot))
    return slot


def size_in_bytes(rewriter: LlvmRewriter, element: Type, count: Quantity = 1) -> Value:
    """Only the target knows sizes. So this is the address of the element `count` in an array at address 0."""
    types = rewriter.types
    null = rewriter.value((llvm.Null if types.is_2021 else llvm.Zero)(result=types.pointer(element)))
    end = llvm.GetElementPtr.of(null, element, [index_value(rewriter, count) if types.is_2021 else count])
    return rewriter.value(llvm.PtrToInt(rewriter.value(end), result=types.index))


def split_at(rewriter: LlvmRewriter, op: Op) -> Block:
    """Gives the block that then starts with `op`. New ops go to the end of the block with what came before."""
    parent = op.parent_op
    if not parent or any(field.blocks != "many" for field in parent.declaration.regions):
        raise Refused("it needs branches, and stands in a region of one block; run --convert-scf-to-cf first")
    rewriter.move_to(rewriter.split_off_head(op))
    return op.block


def new_block(rewriter: LlvmRewriter, after: Block, *types: Type) -> Block:
    return rewriter.move_block(Block(types, rewriter.location), after.region, after)


def first_element(rewriter: LlvmRewriter, name: str, array: Type, space: int) -> Value:
    """A pointer to the start of the global `name`, which holds nested arrays or a single value."""
    address = rewriter.value(llvm.AddressOf(global_name=name, result=rewriter.types.pointer(array, space)))
    steps, element = 1, array
    while isinstance(element, llvm.ArrayType):
        steps, element = steps + 1, element.element
    zero = constant(rewriter, 0, i32) if rewriter.types.is_2021 else 0
    return rewriter.value(llvm.GetElementPtr.of(address, array, [zero] * steps))
