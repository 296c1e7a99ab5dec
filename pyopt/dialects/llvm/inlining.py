"""Keeps what a call of an LLVM function does besides running its body: copying arguments, and freeing the stack."""

from pyopt.dialects import llvm
from pyopt.dialects.dlti.attributes import stack_alignment
from pyopt.dialects.llvm.alias_scopes import inherit_metadata, renew_scopes, scope_noalias_arguments
from pyopt.ir.attributes import DictAttr, IntegerAttr, TypeAttr
from pyopt.ir.effects import all_effects, constant_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.calls import Frame, ReturnLike, calling_conventions
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import shares_stack_with_function
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import ScalarType, Type, i64
from pyopt.rewrite.rewriter import Rewriter


@calling_conventions.add
def prepare(call: llvm.Call, callee: llvm.Func, body: Region, symbols: Symbols) -> Frame:
    rewriter = Rewriter(call).move_to(body.entry, body.entry.first)
    for inner in body.walk():
        if isinstance(inner, llvm.Call) and inner.tail_call != "notail":
            inner.tail_call = "none"  # it may now be given a slot of its caller's stack
    renew_scopes(body)
    copies = _copy_arguments(call, callee, body, symbols, rewriter)
    scope_noalias_arguments(body, callee.arg_attrs or (), rewriter)
    inherit_metadata(body, call)
    slots = [op for op in body.walk() if isinstance(op, llvm.Alloca)]
    static = [slot for slot in slots if slot.parent is body.entry and constant_of(slot.count)]
    if not shares_stack_with_function(call):
        static = []
    elif isinstance(call.parent_op, FunctionLike) and call.block.is_entry:  # it runs once, as a slot's place does
        return Frame([op for slot in copies for op in _with_own_count(slot, rewriter)], slots)
    for slot in static:
        if slot not in copies and not any(isinstance(user, llvm.LifetimeStart) for user in slot.result.users):
            rewriter.move_to(body.entry, slot.next).add(llvm.LifetimeStart(slot.result))
            for leave in _returns(body):
                rewriter.move_to(leave.block, leave).add(llvm.LifetimeEnd(slot.result))
    if len(static) < len(slots):
        top = rewriter.move_to(body.entry, body.entry.first).value(llvm.StackSave(result=llvm.PointerType()))
        for leave in _returns(body):
            rewriter.move_to(leave.block, leave).add(llvm.StackRestore(top))
    return Frame([op for slot in static for op in _with_own_count(slot, rewriter)], slots)


def _returns(body: Region) -> list[ReturnLike]:
    return [block.last for block in body.blocks if isinstance(block.last, ReturnLike)]


def _with_own_count(slot: llvm.Alloca, rewriter: Rewriter) -> list[Op]:
    """The slot, after a constant that can move with it."""
    constant = slot.count.owner
    assert isinstance(constant, Op)
    count = rewriter.move_to(slot.block, slot).add(constant.clone())
    slot.set_operand(0, count.result)
    return [count, slot]


def _copy_arguments(
    call: llvm.Call, callee: llvm.Func, body: Region, symbols: Symbols, rewriter: Rewriter
) -> list[llvm.Alloca]:
    """A `byval` argument points to a copy of its own, unless nothing could tell that from the original."""
    copies, writes_nothing = [], _writes_nothing_visible(callee)
    for argument, given, attributes in zip(body.arguments, call.arguments, callee.arg_attrs or (), strict=False):
        if not isinstance(passed := attributes.get("llvm.byval"), TypeAttr):
            continue
        alignment = _stated_alignment(attributes)
        if writes_nothing and _make_aligned(given, alignment or 1, symbols):
            continue
        rewriter.location = given.location or call.location
        one = rewriter.value(llvm.Constant(value=IntegerAttr(1, i64), result=i64))
        assert isinstance(argument.type, llvm.PointerType)
        copies.append(copy := rewriter.add(llvm.Alloca.of(one, passed.value, argument.type, alignment=alignment)))
        rewriter.replace_uses(argument, copy.result)
        rewriter.add(llvm.Memcpy(copy.result, argument, _size_of(passed.value, rewriter), is_volatile=False))
    return copies


def _writes_nothing_visible(function: llvm.Func) -> bool:
    """Reading the argument is not enough: the function may write the same memory by another way."""
    if not (stated := function.memory_effects) or "write" in stated.argMem:
        return False
    found = [all_effects(op) for block in function.body.blocks for op in block]
    only_reads = all(effects is not None and all(kind == "read" for kind, _ in effects) for effects in found)
    return only_reads or "write" not in stated.other


def _stated_alignment(attributes: DictAttr) -> int | None:
    return alignment.value if isinstance(alignment := attributes.get("llvm.align"), IntegerAttr) else None


def _make_aligned(pointer: Value, alignment: int, symbols: Symbols) -> bool:
    """Says whether the pointer has the alignment. A stack slot can be given it."""
    known = 1
    match pointer.owner:
        case llvm.Alloca() as slot if slot.alignment:  # without one it has that of its type, which may be greater
            natural = stack_alignment(slot)  # to go past it would make the caller realign its stack
            if not (natural and slot.alignment * 8 <= natural < alignment * 8):
                slot.alignment = max(slot.alignment, alignment)
            known = slot.alignment
        case llvm.AddressOf() as address:
            variable = symbols.lookup(address, address.global_name)
            known = (variable.alignment if isinstance(variable, llvm.Global) else None) or 1
        case Block(parent_op=llvm.Func(arg_attrs=attributes), is_entry=True) if attributes:
            known = _stated_alignment(attributes[pointer.index]) or 1
    return known >= alignment


def _size_of(type: Type, rewriter: Rewriter) -> Value:
    """In bytes. Where that depends on the target, it is the address of the second such value after null."""
    count, element = 1, type
    while isinstance(element, llvm.ArrayType):
        count, element = count * element.size, element.element
    if isinstance(element, ScalarType) and element.bit_width in (8, 16, 32, 64):
        return rewriter.value(llvm.Constant(value=IntegerAttr(count * element.bit_width // 8, i64), result=i64))
    second = rewriter.value(llvm.GetElementPtr.of(rewriter.value(llvm.Zero(result=llvm.PointerType())), type, [1]))
    return rewriter.value(llvm.PtrToInt(second, result=i64))
