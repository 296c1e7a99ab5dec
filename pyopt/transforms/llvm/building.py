"""Short sequences of LLVM ops that the lowerings of all dialects need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import SymbolTable
from pyopt.ir.types import FunctionType, IntegerType, Type, i32, index
from pyopt.rewrite.conversion import Refused
from pyopt.syntax.functions import FunctionLike

if TYPE_CHECKING:
    from pyopt.transforms.llvm.types import Lowering

Quantity = Value | int  # a size, stride or offset


def constant(rewriter: Lowering, number: float, type: Type) -> Value:
    """A number, or a vector with that number in each lane."""
    return rewriter.value(llvm.Constant(value=number_attr(number, type), result=type))


def index_value(rewriter: Lowering, quantity: Quantity, type: Type | None = None) -> Value:
    """A value itself, or a constant for an `int`, in `type` or else in the type that `index` becomes."""
    if isinstance(quantity, Value):
        return quantity
    return rewriter.value(llvm.Constant(value=IntegerAttr(quantity, index), result=type or rewriter.types.index))


def multiply(rewriter: Lowering, first: Quantity, second: Quantity) -> Quantity:
    if isinstance(first, int) and isinstance(second, int):
        return first * second
    if 0 in (first, second):
        return 0
    if 1 in (first, second):
        return second if first == 1 else first
    return rewriter.value(llvm.Mul(index_value(rewriter, first), index_value(rewriter, second)))


def add(rewriter: Lowering, first: Quantity, second: Quantity) -> Quantity:
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    if 0 in (first, second):
        return second if first == 0 else first
    return rewriter.value(llvm.Add(index_value(rewriter, first), index_value(rewriter, second)))


def resize(rewriter: Lowering, value: Value, type: Type, signed: bool = True) -> Value:
    """An integer, or a vector of them, in another width."""
    source, target = value.type.scalar, type.scalar
    assert isinstance(source, IntegerType) and isinstance(target, IntegerType)
    if source.width == target.width:
        return value
    kind = llvm.Trunc if source.width > target.width else llvm.SExt if signed else llvm.ZExt
    return rewriter.value(kind(value, result=type))


def bitcast(rewriter: Lowering, value: Value, type: Type) -> Value:
    return value if value.type is type else rewriter.value(llvm.Bitcast(value, result=type))


def move_to_space(rewriter: Lowering, pointer: Value, type: llvm.PointerType) -> Value:
    return pointer if pointer.type is type else rewriter.value(llvm.AddrSpaceCast(pointer, result=type))


def blank(rewriter: Lowering, type: Type) -> Value:
    """A vector or struct that is yet to be filled."""
    return rewriter.value((llvm.Undef if rewriter.types.is_2021 else llvm.Poison)(result=type))


def struct_of(rewriter: Lowering, type: Type, members: Sequence[Value]) -> Value:
    struct = blank(rewriter, type)
    for position, member in enumerate(members):
        struct = rewriter.value(llvm.InsertValue(struct, member, position=(position,)))
    return struct


def lane_of(rewriter: Lowering, vector: Value, lane: int) -> Value:
    return rewriter.value(llvm.ExtractElement(vector, constant(rewriter, lane, i32)))


def vector_of(rewriter: Lowering, type: VectorType, make_lane: Callable[[int], Value]) -> Value:
    vector = blank(rewriter, type)
    for lane in range(type.element_count):
        vector = rewriter.value(llvm.InsertElement(vector, make_lane(lane), constant(rewriter, lane, i32)))
    return vector


def stack_slot(rewriter: Lowering, type: Type) -> Value:
    return rewriter.value(llvm.Alloca.of(index_value(rewriter, 1), type, rewriter.types.pointer(type)))


def first_element(rewriter: Lowering, name: str, array: Type, space: int) -> Value:
    """A pointer to the start of the global `name`, which holds nested arrays or a single value."""
    address = rewriter.value(llvm.AddressOf(global_name=name, result=rewriter.types.pointer(array, space)))
    steps, element = 1, array
    while isinstance(element, llvm.ArrayType):
        steps, element = steps + 1, element.element
    zero = constant(rewriter, 0, i32) if rewriter.types.is_2021 else 0
    return rewriter.value(llvm.GetElementPtr.of(address, array, [zero] * steps))


# Symbols. A function and its replacement share a name until the conversion ends, so no table of them can be kept.


def _top_level(op: Op) -> Op:
    """The op in the nearest symbol table that is or holds `op`."""
    return next(outer for outer in (op, *op.ancestors()) if outer.parent_op and outer.parent_op.has(SymbolTable))


def find_symbol(near: Op, name: str) -> Op | None:
    return next((op for op in _top_level(near).block if symbol_name(op) == name), None)


def fresh_name(near: Op, stem: str) -> str:
    taken = {symbol_name(op) for op in _top_level(near).block}
    return next(name for number in range(len(taken) + 1) if (name := f"{stem}_{number}") not in taken)


def add_symbol(rewriter: Lowering, near: Op, symbol: Op) -> None:
    """Puts a function or a global in front of the function that is or holds `near`."""
    anchor = _top_level(near)
    with rewriter.at(anchor.block, anchor):
        rewriter.add(symbol)


def call_external(rewriter: Lowering, near: Op, name: str, arguments: Sequence[Value], result: Type) -> llvm.Call:
    """Calls a function that is linked in later, and declares it unless the module does."""
    type = llvm.FuncType(result, tuple(argument.type for argument in arguments))
    known = find_symbol(near, name)
    if not known:
        add_symbol(rewriter, near, llvm.Func(sym_name=name, function_type=type))
    elif not (isinstance(known, FunctionLike) and known.signature is FunctionType(type.inputs, type.results)):
        raise Refused(f"it needs @{name} as a function of type '{type}', but the module has something else there")
    return rewriter.add(llvm.Call(arguments, callee=name, output=result if type.results else None))
