"""Wraps a function in one that any caller can call: `entry(arguments, results)`.

Both point to rows of 64-bit slots, with one scalar in each. Structs, arrays and vectors are taken apart in order.
So the caller needs to know nothing of how the processor passes or lays out aggregates.
"""

from collections.abc import Iterator, Sequence
from itertools import count

from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import Type, i32, i64
from pyopt.targets.cpu.runtime import NUMBERED_ABORT

_POINTER = llvm.PointerType()


def entry_for(function: llvm.Func, name: str) -> llvm.Func:
    block = Block([_POINTER, _POINTER], function.location)
    builder = Builder(block, location=function.location)
    given, wanted = (_slots(builder, row) for row in block.arguments)
    arguments = [_load(builder, type, given) for type in function.signature.inputs]
    output = next(iter(function.signature.results), None)
    call = llvm.Call(arguments, callee=function.sym_name, output=output, convention=function.convention)
    for result in builder.add(call).results:
        _store(builder, result, wanted)
    builder.add(llvm.Return())
    type = llvm.FuncType(llvm.VoidType(), block.argument_types)
    return llvm.Func(sym_name=name, function_type=type, body=Region(block))


def number_aborts(module: Op) -> list[llvm.Call]:
    """Makes each call of the C library's `abort` tell the runtime its position in the list that this gives."""
    declaration = Symbols().lookup_in(module, "abort")
    if not isinstance(declaration, llvm.Func) or declaration.body.blocks:
        return []
    type = llvm.FuncType(llvm.VoidType(), (i32,))
    Builder.before(declaration).add(llvm.Func(sym_name=NUMBERED_ABORT, function_type=type, body=Region()))
    calls = [call for call in module.walk(llvm.Call) if call.callee == "abort"]
    for number, call in enumerate(calls):
        builder = Builder.before(call)
        builder.add(llvm.Call([_i32(builder, number)], callee=NUMBERED_ABORT))
    return calls


def scalars_in(type: Type) -> list[Type]:
    """The type in each slot that a value takes."""
    members = _members(type)
    return [type] if members is None else [scalar for member in members for scalar in scalars_in(member)]


def _members(type: Type) -> Sequence[Type] | None:
    match type:
        case llvm.StructType():
            return type.members or ()
        case llvm.ArrayType(size=size) | VectorType(element_count=size):
            return [type.element] * size
    return None


def _slots(builder: Builder, row: Value) -> Iterator[Value]:
    return (builder.value(llvm.GetElementPtr.of(row, i64, [position])) for position in count())


def _i32(builder: Builder, number: int) -> Value:
    return builder.value(llvm.Constant(value=IntegerAttr(number, i32), result=i32))


def _load(builder: Builder, type: Type, slots: Iterator[Value]) -> Value:
    if (members := _members(type)) is None:
        return builder.value(llvm.Load(next(slots), result=type))
    whole = builder.value(llvm.Poison(result=type))
    for position, member in enumerate(members):
        part = _load(builder, member, slots)
        if isinstance(type, VectorType):
            whole = builder.value(llvm.InsertElement(whole, part, _i32(builder, position)))
        else:
            whole = builder.value(llvm.InsertValue(whole, part, position=(position,)))
    return whole


def _store(builder: Builder, value: Value, slots: Iterator[Value]) -> None:
    if (members := _members(value.type)) is None:
        builder.add(llvm.Store(value, next(slots)))
    for position in range(len(members or ())):
        if isinstance(value.type, VectorType):
            _store(builder, builder.value(llvm.ExtractElement(value, _i32(builder, position))), slots)
        else:
            _store(builder, builder.value(llvm.ExtractValue(value, position=(position,))), slots)
