"""Variables, access chains, loads, stores and atomics."""

import numpy as np

from pyopt.dialects import arith, spirv
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.dialects.spirv.composites import default_value
from pyopt.interpreter.elementwise import with_poison
from pyopt.interpreter.faults import Poison, Unsupported
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.kernels.warps import lane_of, warp_count, warp_of
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.aggregates import assembled, lanes, size_of
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.printf import print_values, string_at
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.operation import Op
from pyopt.ir.types import Type


def _holding(op: Op, type: Type, value: Datum | None) -> Pointer:
    pointer = Pointer.allocate(op, type)
    if value is not None:
        pointer.store(op, None, type, value)
    return pointer


@meaning
def local_variable(op: spirv.Variable, frame: Frame) -> Pointer:
    return _holding(op, op.result.type.pointee, frame[op.initializer] if op.initializer else None)


@meaning
def address_of(op: spirv.AddressOf, frame: Frame) -> Pointer:
    variable, invocation = frame.machine.symbols.lookup(op, op.variable), frame.invocation
    assert isinstance(variable, spirv.GlobalVariable)
    type, storage_class = variable.pointer_type.pointee, variable.pointer_type.storage_class
    if variable.built_in:
        return _holding(op, type, _built_in(op, variable.built_in, type, frame))
    if storage_class in ("Workgroup", "Private"):
        owner = invocation.rank if storage_class == "Private" else None
        return invocation.shared((variable, owner), lambda: _holding(variable, type, _initial_value(variable, frame)))
    if variable.initializer and variable not in frame.machine.globals:
        frame.machine.globals[variable] = _holding(variable, type, _initial_value(variable, frame))
    bound: Pointer | None = frame.machine.globals.get(variable)
    if not bound:
        raise Unsupported(op, f"refers to @{variable.sym_name}, to which nothing is bound")
    return bound


def _initial_value(variable: spirv.GlobalVariable, frame: Frame) -> Datum | None:
    if not variable.initializer:
        return None
    source = frame.machine.symbols.lookup(variable, variable.initializer)
    if not isinstance(source, spirv.Specializable):
        raise Unsupported(variable, "has no meaning yet with another variable as its initializer")
    return default_value(source, frame)


def _built_in(op: Op, name: str, type: Type, frame: Frame) -> Datum:
    invocation, size = frame.invocation, frame.invocation.workgroup_size
    values = {
        "LocalInvocationId": invocation.local_id,
        "WorkgroupId": invocation.workgroup_id,
        "WorkgroupSize": size,
        "NumWorkgroups": invocation.workgroup_count,
        "GlobalInvocationId": lanes(np.multiply(invocation.workgroup_id, size) + invocation.local_id),
        "LocalInvocationIndex": [invocation.rank],
        "SubgroupLocalInvocationId": [lane_of(frame)],
        "SubgroupId": [warp_of(frame)],
        "SubgroupSize": [WARP_SIZE],
        "NumSubgroups": [warp_count(frame)],
    }
    if name not in values or len(values[name]) != spirv.lane_count(type):
        raise Unsupported(op, f"has no meaning yet for the built-in {name} as a '{type}'")
    return assembled(op, type, iter(values[name]))


@meaning
def access_chain(op: spirv.AccessChain | spirv.PtrAccessChain | spirv.InBoundsPtrAccessChain, frame: Frame) -> Datum:
    operands, pointee = frame.all(op.operands), op.base.type.pointee
    if poison := first_poison(*operands):
        return poison
    base, *indices = operands
    if not isinstance(op, spirv.AccessChain):
        base += indices.pop(0) * size_of(op, pointee)
    return base.into(op, pointee, indices)


@meaning
def load(op: spirv.Load, frame: Frame) -> Datum:
    return frame.defined(op.pointer).load(op, frame.stamp, op.result.type)


@meaning
def store(op: spirv.Store, frame: Frame) -> None:
    frame.defined(op.pointer).store(op, frame.stamp, op.value.type, frame[op.value])


@meaning
def copy(op: spirv.CopyMemory, frame: Frame) -> None:
    type = op.source.type.pointee
    frame.defined(op.pointer).store(op, frame.stamp, type, frame.defined(op.source).load(op, frame.stamp, type))


@meaning
def change_storage_class(op: spirv.PtrCastToGeneric | spirv.GenericCastToPtr, frame: Frame) -> Datum:
    return frame[op.source]


@meaning
def printf(op: spirv.CLPrintf, frame: Frame) -> int:
    print_values(op, frame, string_at(op, frame.defined(op.format)), op.arguments)
    return 0


def _block_places(op: spirv.SubgroupBlockRead | spirv.SubgroupBlockWrite, type: Type, frame: Frame) -> list[Pointer]:
    start, size = frame.defined(op.pointer), size_of(op, type.scalar)
    return [start + (lane_of(frame) + row * WARP_SIZE) * size for row in range(spirv.lane_count(type))]


@meaning
def read_block(op: spirv.SubgroupBlockRead, frame: Frame) -> Datum:
    type = op.result.type
    return assembled(op, type, (place.load(op, frame.stamp, type.scalar) for place in _block_places(op, type, frame)))


@meaning
def write_block(op: spirv.SubgroupBlockWrite, frame: Frame) -> None:
    type = op.value.type
    for place, scalar in zip(_block_places(op, type, frame), lanes(frame[op.value]), strict=True):
        place.store(op, frame.stamp, type.scalar, scalar)


_ATOMIC_UPDATES: dict[type[Op], type[Op]] = {
    spirv.AtomicIAdd: arith.AddI,
    spirv.AtomicIIncrement: arith.AddI,
    spirv.AtomicISub: arith.SubI,
    spirv.AtomicIDecrement: arith.SubI,
    spirv.AtomicAnd: arith.AndI,
    spirv.AtomicOr: arith.OrI,
    spirv.AtomicXor: arith.XOrI,
    spirv.AtomicSMax: arith.MaxSI,
    spirv.AtomicSMin: arith.MinSI,
    spirv.AtomicUMax: arith.MaxUI,
    spirv.AtomicUMin: arith.MinUI,
    spirv.AtomicFAdd: arith.AddF,
}


@meaning
def atomic_update(op: spirv.Atomic, frame: Frame) -> Datum:
    pointer, type = frame.defined(op.pointer), op.result.type
    old, value = pointer.load(op, None, type), frame[op.operands[1]] if len(op.operands) > 1 else 1
    if isinstance(old, Poison) and isinstance(op, spirv.AtomicAnd):
        raise Unsupported(op, "may clear a part of a word that has no value yet, which the interpreter can't follow")
    if kind := _ATOMIC_UPDATES.get(op.__class__):
        value = with_poison(op, borrow(op, kind, [type, type]))(old, value)
    pointer.store(op, None, type, value)
    return old


@meaning
def compare_exchange(op: spirv.AtomicCompareExchange, frame: Frame) -> Datum:
    pointer, type = frame.defined(op.pointer), op.result.type
    old = pointer.load(op, None, type)
    if isinstance(old, Poison):
        raise old.reaching(op)
    if old == frame.integer(op.comparator):
        pointer.store(op, None, type, frame[op.value])
    return old
