"""Floats that are packed into integers, or taken apart."""

from collections.abc import Callable
from math import frexp, isfinite, isnan

from pyopt.dialects import spirv
from pyopt.dialects.arith.arithmetic import PoisonResult
from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.interpreter.elementwise import elementwise, with_poison
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.memory.aggregates import assembled, lanes, same_bits
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, Type, bf16, f16, f32, i8


def _packing(op: Op, narrow: Type, convert: Callable[[float], Datum]) -> Callable[..., Datum]:
    """Converts each lane to the element of `narrow`, and gives the bits of them all."""
    each = with_poison(op, convert)
    return lambda value: same_bits(op, assembled(op, narrow, map(each, lanes(value))), narrow, op.result.type)


def _unpacking(op: Op, narrow: Type, convert: Callable[[Datum], float]) -> Callable[..., Datum]:
    each, source = with_poison(op, convert), op.operands[0].type
    return lambda bits: assembled(op, op.result.type, map(each, lanes(same_bits(op, bits, source, narrow))))


@pure_meaning
def pack_halves(op: spirv.GLPackHalf2x16) -> Callable[..., Datum]:
    return _packing(op, VectorType((2,), f16), rounder(f16))


@pure_meaning
def unpack_halves(op: spirv.GLUnpackHalf2x16) -> Callable[..., Datum]:
    return _unpacking(op, VectorType((2,), f16), float)


@pure_meaning
def pack_bytes(op: spirv.GLPackSnorm4x8) -> Callable[..., Datum]:
    def to_byte(value: float) -> int:
        if isnan(value):
            raise PoisonResult("SPIR-V leaves the result open when a component is NaN")
        return round(min(max(value, -1), 1) * 127)

    return _packing(op, VectorType((4,), i8), to_byte)


@pure_meaning
def unpack_bytes(op: spirv.GLUnpackSnorm4x8) -> Callable[..., Datum]:
    return _unpacking(op, VectorType((4,), i8), lambda byte: rounder(f32)(max(byte / 127, -1.0)))


@pure_meaning
def to_bfloat(op: spirv.ConvertFToBF16) -> Callable[..., Datum]:
    return _packing(op, op.source.type.with_element(bf16), rounder(bf16))


@pure_meaning
def from_bfloat(op: spirv.ConvertBF16ToF) -> Callable[..., Datum]:
    return _unpacking(op, op.source.type.with_element(bf16), float)


@pure_meaning
def to_tensor_float(op: spirv.RoundFToTF32) -> Callable[..., Datum]:
    return elementwise(op, rounder(FloatType("tf32")))


@pure_meaning
def split_float(op: spirv.GLFrexpStruct) -> Callable[..., Datum]:
    not_finite = Poison(op, "SPIR-V leaves the result open when the operand is not finite")

    def split(value: Datum) -> tuple[Datum, Datum]:
        if isinstance(value, Poison):
            return value, value
        return frexp(value) if isfinite(value) else (not_finite, not_finite)

    def compute(value: Datum) -> Datum:
        significands, exponents = zip(*map(split, lanes(value)), strict=True)
        return assembled(op, op.result.type, iter(significands + exponents))

    return compute
