"""A type and its lowering. Try: pyopt --load examples/fixed_point.py examples/interest.mlir --lower-fixed"""

import pyopt
from pyopt import declare
from pyopt.dialects import arith, builtin


class Fixed(declare.DialectType, name="fixed.number"):
    """A multiple of 2 ** -fraction_bits, which wraps around in 32 bits. Meanings hold it as that multiple."""

    fraction_bits: int

    def verify(self) -> None:
        if not 0 <= self.fraction_bits < 32:
            raise ValueError("a number has from 0 to 31 fraction bits")


class FromBits(pyopt.Op, name="fixed.from_bits", traits=(declare.Pure,)):
    bits = declare.operand(declare.exactly(pyopt.i32))
    result = declare.result(declare.instance_of(Fixed))
    syntax = "$bits attr-dict `:` type($result)"


class ToBits(pyopt.Op, name="fixed.to_bits", traits=(declare.Pure,)):
    number = declare.operand(declare.instance_of(Fixed))
    result = declare.result(declare.exactly(pyopt.i32))
    syntax = "$number attr-dict `:` type($number)"


class Mul(pyopt.Op, name="fixed.mul", traits=(declare.Pure, declare.SameType)):
    """Rounds down."""

    lhs = declare.operand(declare.instance_of(Fixed))
    rhs = declare.operand(declare.instance_of(Fixed))
    result = declare.result(declare.instance_of(Fixed))
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


@declare.meaning
def same_bits(op: FromBits | ToBits, bits: int) -> int:
    return bits


@declare.meaning
def product(op: Mul, lhs: int, rhs: int) -> int:
    return ((lhs * rhs >> op.lhs.type.fraction_bits) + 2**31) % 2**32 - 2**31


class AsIntegers(pyopt.TypeConverter):
    def lower(self, type: pyopt.Type) -> pyopt.Type:
        return pyopt.i32 if isinstance(type, Fixed) else type


def lower_cast(op: FromBits | ToBits, rewriter: pyopt.ConversionRewriter[AsIntegers]) -> pyopt.Value:
    return rewriter.converted(op.operands[0])


def lower_product(op: Mul, rewriter: pyopt.ConversionRewriter[AsIntegers]) -> pyopt.Op:
    lhs, rhs = (rewriter.value(arith.ExtSI(rewriter.converted(it), result=pyopt.i64)) for it in op.operands)
    wide = rewriter.value(arith.MulI(lhs, rhs))
    scaled = rewriter.value(arith.ShRSI(wide, rewriter.constant(op.lhs.type.fraction_bits, pyopt.i64)))
    return arith.TruncI(scaled, result=pyopt.i32)


@pyopt.define_pass
def lower_fixed(module: builtin.Module) -> None:
    """Turns fixed-point numbers into integers, also where they pass through loops, branches and calls."""
    pyopt.convert_types(module, AsIntegers(), lower_cast, lower_product)
