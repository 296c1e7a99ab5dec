"""The stack, globals, addresses and accesses."""

from collections.abc import Callable

import numpy as np

from pyopt.dialects import arith, llvm, nvvm
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.dialects.llvm.data import constant_of
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.memory.addresses import Addresses
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.memory.buffers import STATIC
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, Type, i8


def _element(op: llvm.Alloca | llvm.GetElementPtr, pointer: Type) -> Type:
    """An opaque pointer leaves it to the op to say what it points to."""
    element = op.elem_type or (pointer.pointee if isinstance(pointer, llvm.PointerType) else None)
    if not element:
        raise Unsupported(op, "has no meaning yet on vectors of typed pointers")
    return element


@meaning
def alloca(op: llvm.Alloca, frame: Frame) -> Pointer:
    def make() -> Pointer:
        return Pointer.allocate(op, _element(op, op.result.type), frame.integer(op.count))

    if op.result.type.space == nvvm.SHARED_SPACE:
        return frame.invocation.shared(op, make, each_time=True)
    pointer = make()
    pointer.buffer.scope = frame.scope
    return pointer


@meaning
def address_of(op: llvm.AddressOf, frame: Frame) -> Running[Datum]:
    variable, globals = frame.machine.symbols.lookup(op, op.global_name), frame.machine.globals
    if not isinstance(variable, llvm.Global):
        return variable
    type = variable.global_type
    if variable.addr_space == nvvm.SHARED_SPACE and isinstance(type, llvm.ArrayType) and not type.size:
        return Pointer(frame.invocation.dynamic_shared_memory(op).buffer, i8)
    if variable.addr_space == nvvm.SHARED_SPACE:
        return frame.invocation.shared(variable, lambda: Pointer.allocate(variable, type))
    if variable not in globals:
        pointer = globals[variable] = Pointer.allocate(variable, type)
        if variable.value:
            pointer.store(variable, None, type, constant_of(variable, variable.value, type))
        elif variable.initializer.blocks:
            pointer.store(variable, None, type, *(yield from frame.call(op, variable.initializer, ())))
        pointer.buffer.is_constant, pointer.buffer.scope = bool(variable.is_constant), STATIC
    found: Pointer = globals[variable]
    return found


@pure_meaning
def element_pointer(op: llvm.GetElementPtr) -> Callable[..., Datum]:
    element, indices = _element(op, op.base.type), op.indices
    size = size_of(op, element)

    def step(base: Datum, *dynamic: Datum) -> Datum:
        if poison := first_poison(base, *dynamic):
            return poison
        remaining = iter(dynamic)
        first, *rest = [index if isinstance(index, int) else next(remaining) for index in indices] or [0]
        return (base + first * size).into(op, element, rest)

    return np.frompyfunc(step, len(op.operands), 1) if isinstance(op.result.type, VectorType) else step


@meaning
def pointer_to_integer(op: llvm.PtrToInt, frame: Frame) -> Datum:
    type, pointer = op.result.type, frame[op.source]
    if not isinstance(type, IntegerType) or isinstance(pointer, Op):
        raise Unsupported(op, "has no meaning yet on vectors of pointers, or on functions")
    return first_poison(pointer) or wrap(Addresses.of(frame.machine).number(pointer), type)


@meaning
def integer_to_pointer(op: llvm.IntToPtr, frame: Frame) -> Datum:
    type, number = op.source.type, frame[op.source]
    if not isinstance(type, IntegerType):
        raise Unsupported(op, "has no meaning yet on vectors of pointers")
    return first_poison(number) or Addresses.of(frame.machine).pointer(number % (1 << type.width))


@meaning
def load(op: llvm.Load, frame: Frame) -> Datum:
    return frame.defined(op.address).load(op, frame.stamp if op.ordering == "not_atomic" else None, op.result.type)


@meaning
def store(op: llvm.Store, frame: Frame) -> None:
    stamp = frame.stamp if op.ordering == "not_atomic" else None
    frame.defined(op.address).store(op, stamp, op.value.type, frame[op.value])


_ATOMIC_UPDATES: dict[str, type[Op]] = {
    "add": arith.AddI,
    "sub": arith.SubI,
    "_and": arith.AndI,
    "_or": arith.OrI,
    "_xor": arith.XOrI,
    "max": arith.MaxSI,
    "min": arith.MinSI,
    "umax": arith.MaxUI,
    "umin": arith.MinUI,
    "fadd": arith.AddF,
    "fsub": arith.SubF,
    "fmax": arith.MaxNumF,
    "fmin": arith.MinNumF,
    "fmaximum": arith.MaximumF,
    "fminimum": arith.MinimumF,
}


@meaning
def atomic_update(op: llvm.AtomicRmw, frame: Frame) -> Datum:
    pointer, type, value = frame.defined(op.address), op.value.type, frame[op.value]
    old = pointer.load(op, None, type)
    if op.bin_op in _ATOMIC_UPDATES:
        value = elementwise(op, borrow(op, _ATOMIC_UPDATES[op.bin_op], [type, type]))(old, value)
    elif op.bin_op != "xchg":
        raise Unsupported(op, f"has no meaning yet for '{op.bin_op}'")
    pointer.store(op, None, type, value)
    return old
