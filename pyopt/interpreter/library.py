"""The functions that a program may call without defining them.

They are MLIR's runner utilities, parts of the C library, and CUDA's libdevice. Each is known by its name and the
types of its arguments, before and after the lowering to LLVM.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import arith, llvm, math
from pyopt.dialects.arith.arithmetic import to_number
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import with_poison
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.addresses import Addresses
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.copying import copy_bytes
from pyopt.interpreter.memory.pointers import NULL, Pointer
from pyopt.interpreter.memory.shaped import source
from pyopt.interpreter.printf import print_buffer, string_at
from pyopt.interpreter.values import Datum, check_size, first_poison
from pyopt.ir import registry
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, UnrankedType
from pyopt.ir.types import FloatType, IntegerType, Type, f32, f64, i8, i16, i64
from pyopt.support.runner_utils import NUMBER_PRINTERS, PUNCTUATION, Memref, MemrefFunction, spell_flops

# Any other mathematical function has the name of its op in math.
_MATH: dict[str, type[Op]] = {
    "fabs": math.AbsF,
    "rint": math.RoundEven,
    "pow": math.PowF,
    "powi": math.FPowI,
    "fmod": arith.RemF,
    "fmax": arith.MaxNumF,
    "fmin": arith.MinNumF,
}
_POINTER = llvm.PointerType()


def call_library(op: Op, name: str, arguments: Sequence[Value], frame: Frame) -> Sequence[Datum] | None:
    """The results of the call, or `None` if there is no such function."""
    if kind := _math_function(op, name, arguments):
        return [with_poison(op, borrow(op, kind, [it.type for it in arguments]))(*frame.all(arguments))]
    if function := MemrefFunction.named(name):
        return _on_memrefs(op, function, arguments, frame)
    return _runtime_function(op, name.removeprefix("_mlir_ciface_"), arguments, frame)


def _math_function(op: Op, name: str, arguments: Sequence[Value]) -> type[Op] | None:
    if op.result_types not in ((f32,), (f64,)) or not arguments or arguments[0].type is not op.result.type:
        return None
    if op.result.type is f32 and not name.endswith("f"):
        return None
    name = name.removeprefix("__nv_fast_").removeprefix("__nv_")[: -1 if op.result.type is f32 else None]
    kind = _MATH.get(name) or registry.find_op(f"math.{name}")
    if not kind or not issubclass(kind, math.Unary | math.Binary | math.Fma | math.FPowI | arith.FloatBinary):
        return None
    return kind if len(kind.declaration.operands) == len(arguments) else None


def _runtime_function(op: Op, name: str, arguments: Sequence[Value], frame: Frame) -> Sequence[Datum] | None:
    output = frame.machine.output
    match name, [argument.type for argument in arguments], op.result_types:
        case "malloc", [IntegerType()], [llvm.PointerType()]:
            return [_allocate(op, frame, arguments[0])]
        case "aligned_alloc", [IntegerType(), IntegerType()], [llvm.PointerType()]:
            return [_allocate(op, frame, arguments[1])]
        case "rtclock", [], [FloatType(bit_width=64)]:
            return [output.seconds()]
        case "nanoTime", [], [IntegerType(width=64)]:
            return [int(output.seconds() * 1e9)]
        case "free", [llvm.PointerType()], []:
            _free(op, frame.defined(arguments[0]))
        case "memrefCopy", [IntegerType() as index, llvm.PointerType(), llvm.PointerType()], []:
            _copy_memref(op, frame, index, *map(frame.defined, arguments))
        case "vprintf", [llvm.PointerType(), llvm.PointerType()], [IntegerType()]:
            print_buffer(op, frame, string_at(op, frame.defined(arguments[0])), frame.defined(arguments[1]))
        case "__assertfail", [llvm.PointerType(), *_], []:
            raise Undefined(op, f"fails: {string_at(op, frame.defined(arguments[0]))}")
        case "__nv_abs", [IntegerType()], [IntegerType()]:
            return [with_poison(op, borrow(op, math.AbsI))(frame[arguments[0]])]
        case "abort", [], []:
            raise Undefined(op, "aborts the program")
        case "puts" | "printString", [llvm.PointerType()], [] | [IntegerType()]:
            output.write(string_at(op, frame.defined(arguments[0])) + "\n" * (name == "puts"))
        case "printFlops", [FloatType()], []:
            if output.is_console:  # it comes from the clock, which makes it no result to compare
                print(spell_flops(frame.defined(arguments[0])), end="", file=sys.stderr)
        case _, [], [] if name in PUNCTUATION:
            output.write(PUNCTUATION[name])
        case _, [IntegerType() | FloatType() as type], [] if name in NUMBER_PRINTERS:
            number, printed = frame.defined(arguments[0]), name.removeprefix("print").lower()
            if type is i16 and printed in ("f16", "bf16"):
                number = to_number(number % (1 << 16), FloatType(printed))
            elif printed == "u64":
                number %= 1 << 64
            output.write(output.spell(number) if isinstance(number, float) else str(number))
        case _:
            return None
    return [0] * len(op.results)


def _allocate(op: Op, frame: Frame, size: Value) -> Pointer:
    pointer = Pointer.allocate(op, i8, frame.integer(size))
    frame.machine.note_allocation(op, pointer.buffer)
    return pointer


def _free(op: Op, pointer: Pointer) -> None:
    if pointer.offset:
        raise Undefined(op, "frees a pointer that is not the start of an allocation")
    if pointer.buffer is not NULL.buffer:
        pointer.buffer.free(op)


def _defined(op: Op, *values: Datum) -> None:
    if poison := first_poison(*values):
        raise poison.reaching(op)


# Memrefs.


class _Described(NamedTuple):
    """What a descriptor in memory says."""

    start: Pointer
    offset: int
    sizes: list[int]
    strides: list[int]

    @staticmethod
    def at(op: Op, descriptor: Pointer, rank: int, index: Type = i64) -> "_Described":
        _, start, indices = descriptor.load(
            op, None, llvm.StructType((_POINTER, _POINTER, llvm.ArrayType(2 * rank + 1, index)))
        )
        _defined(op, start, *indices)
        return _Described(start, indices[0], list(indices[1 : rank + 1]), list(indices[rank + 1 :]))

    @staticmethod
    def unranked(op: Op, struct: Pointer, index: Type = i64) -> "_Described":
        rank, descriptor = struct.load(op, None, llvm.StructType((index, _POINTER)))
        _defined(op, rank, descriptor)
        return _Described.at(op, descriptor, rank, index)

    def places(self, element_size: int) -> list[Pointer]:
        """Where each element lies, in row-major order."""
        distances = View(self.start.buffer, self.offset, tuple(self.sizes), tuple(self.strides)).addresses()
        return [self.start + distance * element_size for distance in distances.ravel().tolist()]


def _copy_memref(op: Op, frame: Frame, index: Type, element_size: int, origin: Pointer, destination: Pointer) -> None:
    source, target = (_Described.unranked(op, it, index) for it in (origin, destination))
    if source.sizes != target.sizes:
        raise Undefined(op, f"copies between the shapes {source.sizes} and {target.sizes}")
    check_size(op, source.sizes)
    for read, written in zip(source.places(element_size), target.places(element_size), strict=True):
        copy_bytes(op, frame, written, read, element_size)


def _on_memrefs(op: Op, function: MemrefFunction, arguments: Sequence[Value], frame: Frame) -> Sequence[Datum] | None:
    memrefs = _memrefs(op, function, arguments, frame)
    if len(memrefs) != function.arity or len(op.results) != function.arity - 1:
        return None
    if function.job == "verifyMemRef":
        return [function.mismatches(*memrefs)]
    output = frame.machine.output
    heading = function.heading(memrefs[0]) if output.is_console else f"sizes = {list(memrefs[0].sizes)}"
    output.write(heading + function.body(memrefs[0], output.spell))
    return []


def _memrefs(op: Op, function: MemrefFunction, arguments: Sequence[Value], frame: Frame) -> list[Memref]:
    """Tensors and memrefs, pointers to descriptors, or pairs of a rank and a pointer."""
    types, values = [argument.type for argument in arguments], list(map(frame.defined, arguments))
    if all(isinstance(type, ShapedType | UnrankedType) for type in types):
        if any(type.scalar.text != function.element for type in types):
            raise Undefined(op, f"calls a function whose elements are {function.element}")
        return [_of_view(op, frame, source(frame, argument)) for argument in arguments]
    if function.is_c_interface and all(type is _POINTER for type in types):
        rank = function.rank
        described = [_Described.unranked(op, it) if rank is None else _Described.at(op, it, rank) for it in values]
    elif types == [i64, _POINTER] * function.arity:
        described = [_Described.at(op, pointer, rank) for rank, pointer in zip(values[::2], values[1::2], strict=True)]
    else:
        return []
    return [_of_descriptor(op, frame, it, _stored_type(function.element)) for it in described]


def _stored_type(element: str) -> Type:
    if element.startswith("complex"):
        return llvm.StructType((f32 if "32" in element else f64,) * 2)
    return i64 if element == "index" else IntegerType(int(element[1:])) if element[0] == "i" else FloatType(element)


def _of_view(op: Op, frame: Frame, view: View) -> Memref:
    elements = _numbers(op, frame, view.read_all(op, frame.stamp).ravel().tolist())
    return Memref(Addresses.of(frame.machine).base(view.buffer), view.offset, view.shape, view.strides, elements)


def _of_descriptor(op: Op, frame: Frame, memref: _Described, element: Type) -> Memref:
    check_size(op, memref.sizes)
    elements = _numbers(op, frame, [it.load(op, frame.stamp, element) for it in memref.places(size_of(op, element))])
    return Memref(Addresses.of(frame.machine).number(memref.start), *memref[1:], elements)


def _numbers(op: Op, frame: Frame, elements: Sequence[Datum]) -> list[complex]:
    frame.machine.spend(op, len(elements))
    _defined(op, *[part for element in elements for part in (element if isinstance(element, tuple) else [element])])
    return [complex(*element) if isinstance(element, tuple) else element for element in elements]
