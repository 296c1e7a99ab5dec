"""Wraps a function in one that any caller can call: `entry(arguments, results)`.

Both point to rows of 64-bit slots, with one scalar in each. Structs and arrays are taken apart in order.
A vector has a slot for each lane, and moves as a whole, since LLVM takes quadratic time over single lanes.
So the caller needs to know nothing of how the processor passes or lays out aggregates.
"""

from collections.abc import Sequence

from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import IntegerType, ScalarType, Type, i32, i64
from pyopt.targets.cpu.runtime import NUMBERED_ABORT

_POINTER = llvm.PointerType()


def entry_for(function: llvm.Func, name: str) -> llvm.Func:
    block = Block([_POINTER, _POINTER], function.location)
    builder = Builder(block, location=function.location)
    given, wanted = (_Row(builder, start) for start in block.arguments)
    arguments = [given.load(type) for type in function.signature.inputs]
    output = next(iter(function.signature.results), None)
    call = llvm.Call(arguments, callee=function.sym_name, output=output, convention=function.convention)
    for result in builder.add(call).results:
        wanted.store(result)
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
    if isinstance(type, VectorType):
        return [type.element] * type.element_count
    members = _members(type)
    return [type] if members is None else [scalar for member in members for scalar in scalars_in(member)]


def _members(type: Type) -> Sequence[Type] | None:
    match type:
        case llvm.StructType():
            return type.members or ()
        case llvm.ArrayType(size=size):
            return [type.element] * size
    return None


def _i32(builder: Builder, number: int) -> Value:
    return builder.value(llvm.Constant(value=IntegerAttr(number, i32), result=i32))


class _Row:
    """Reads or writes the slots behind a pointer, one after the other."""

    def __init__(self, builder: Builder, start: Value) -> None:
        self._builder, self._start, self._used = builder, start, 0

    def _take(self, count: int) -> Value:
        address = self._builder.value(llvm.GetElementPtr.of(self._start, i64, [self._used]))
        self._used += count
        return address

    def load(self, type: Type) -> Value:
        value = self._builder.value
        if isinstance(type, VectorType):
            words = value(llvm.Load(self._take(type.element_count), result=type.with_element(i64), alignment=8))
            return self._cast(llvm.Bitcast, self._cast(llvm.Trunc, words, _bits_of(type)), type)
        if (members := _members(type)) is None:
            return value(llvm.Load(self._take(1), result=type))
        whole = value(llvm.Poison(result=type))
        for position, member in enumerate(members):
            whole = value(llvm.InsertValue(whole, self.load(member), position=(position,)))
        return whole

    def store(self, value: Value) -> None:
        type, builder = value.type, self._builder
        if isinstance(type, VectorType):
            words = self._cast(llvm.ZExt, self._cast(llvm.Bitcast, value, _bits_of(type)), type.with_element(i64))
            builder.add(llvm.Store(words, self._take(type.element_count), alignment=8))
        elif (members := _members(type)) is None:
            builder.add(llvm.Store(value, self._take(1)))
        else:
            for position in range(len(members)):
                self.store(builder.value(llvm.ExtractValue(value, position=(position,))))

    def _cast(self, kind: type[Op], value: Value, to: Type) -> Value:
        return value if value.type is to else self._builder.value(kind(value, result=to))


def _bits_of(type: VectorType) -> Type:
    assert isinstance(type.element, ScalarType)
    return type.with_element(IntegerType(type.element.bit_width))
