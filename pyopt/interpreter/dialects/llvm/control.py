"""Branches and calls, with the functions of CUDA's libdevice and the C library that lowerings call."""

from collections.abc import Sequence

from pyopt.dialects import arith, llvm, math
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.dialects import cf
from pyopt.interpreter.elementwise import with_poison
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.machine import Frame, Jump, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.pointers import NULL, Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir import registry
from pyopt.ir.operation import Op
from pyopt.ir.types import f32, i8


@meaning
def branch(op: llvm.Br, frame: Frame) -> Jump:
    return Jump(op.target, frame.all(op.arguments))


@meaning
def conditional_branch(op: llvm.CondBr, frame: Frame) -> Jump:
    return cf.take_either_edge(op, frame)


@meaning
def switch(op: llvm.Switch, frame: Frame) -> Jump:
    return cf.switch(op, frame)


@meaning
def unreachable(op: llvm.Unreachable, frame: Frame) -> None:
    raise Undefined(op, "is reached")


@meaning
def leave(op: llvm.Return, frame: Frame) -> list[Datum]:
    return frame.all(op.operands)


@meaning
def call(op: llvm.Call, frame: Frame) -> Running[Sequence[Datum]]:
    callee = frame.machine.symbols.lookup(op, op.callee) if op.callee else None
    if not isinstance(callee, llvm.Func):
        raise Unsupported(op, "has no meaning yet without the name of a function")
    if callee.body.blocks:
        return (yield from frame.call(op, callee.body, frame.all(op.arguments)))
    match callee.sym_name, op.arguments:
        case "malloc", [size]:
            return [Pointer.allocate(op, i8, frame.integer(size))]
        case "free", [pointer]:
            if (buffer := frame.defined(pointer).buffer) is not NULL.buffer:
                buffer.free(op)
            return []
        case name, _ if op.output and (kind := _libdevice_function(name, op.output.type is f32)):
            return [with_poison(op, borrow(op, kind))(*frame.all(op.arguments))]
    raise Unsupported(op, "calls a function that has no body")


# Any other function has the name of its op in math.
_LIBDEVICE: dict[str, type[Op]] = {
    "fabs": math.AbsF,
    "rint": math.RoundEven,
    "pow": math.PowF,
    "powi": math.FPowI,
    "fmod": arith.RemF,
    "fmax": arith.MaxNumF,
    "fmin": arith.MinNumF,
}


def _libdevice_function(symbol: str, is_single: bool) -> type[Op] | None:
    if not symbol.startswith("__nv_"):
        return None
    name = symbol.removeprefix("__nv_").removeprefix("fast_").removesuffix("f" if is_single else "")
    return _LIBDEVICE.get(name) or registry.find_op(f"math.{name}")
