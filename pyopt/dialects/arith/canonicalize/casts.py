"""Casts of constants, and chains of casts."""

import math

from pyopt.dialects import arith
from pyopt.dialects.arith import ExtF, ExtSI, ExtUI, TruncF, TruncI, element_width
from pyopt.dialects.arith.arithmetic import to_number, to_raw
from pyopt.dialects.arith.arithmetic.numbers import format_of, unsigned_view
from pyopt.dialects.arith.canonicalize.constants import (
    Numbers,
    can_be_constant,
    evaluate,
    from_raw,
    is_integer,
    raw_elements,
)
from pyopt.dialects.ub import POISON, is_poison
from pyopt.ir.effects import constant_of
from pyopt.ir.floats import FloatFormat
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def extension_of_extension(op: ExtSI | ExtUI) -> Op | None:
    if not isinstance(inner := op.source.owner, type(op)):
        return None
    op.source = inner.source
    return op


@fold
def truncation_of_resize(op: TruncI) -> Folded:
    """Truncates the original, if that is wide enough."""
    inner = op.source.owner
    if not isinstance(inner, arith.IntegerResize):
        return None
    if inner.source.type is op.result.type:
        return inner.source
    if element_width(inner.source.type) <= element_width(op.result.type):
        return None
    if isinstance(inner, TruncI):
        op.overflow &= inner.overflow
    op.source = inner.source
    return op


@fold
def contracted_round_trip(op: ExtF) -> Folded:
    """If both casts have `contract`, the rounding between them may be left out."""
    inner = op.source.owner
    if isinstance(inner, TruncF) and inner.source.type is op.result.type:
        return inner.source if all("contract" in (cast.fastmath or ()) for cast in (op, inner)) else None
    return None


@fold
def rounding_of_extension(op: TruncF) -> Folded:
    inner = op.source.owner
    if not isinstance(inner, ExtF) or not _holds_all(format_of(op.source.type), format_of(inner.source.type)):
        return None
    if element_width(inner.source.type) > element_width(op.result.type):
        op.source = inner.source
        return op
    return inner.source if inner.source.type is op.result.type else None


def _holds_all(wide: FloatFormat, narrow: FloatFormat) -> bool:
    if wide.specials != "ieee" and narrow.specials not in ("none", wide.specials):
        return False
    has_range = wide.exponent_bits >= narrow.exponent_bits and wide.bias >= narrow.bias
    return has_range and wide.fraction_bits >= narrow.fraction_bits and wide.signed >= narrow.signed


@fold
def lossless_resize_of_constant(op: ExtF | TruncF) -> Folded:
    """As in mlir-opt, a constant that would have to be rounded stays."""
    source, target = op.source.type.scalar, op.result.type.scalar

    def is_lossless(value: float, result: float) -> bool:
        if not math.isnan(value):
            return value.hex() == result.hex()
        return to_raw(to_number(to_raw(result, target), target), source) == to_raw(value, source)

    return evaluate(op, only_if=is_lossless)


@fold
def cast_of_constant(
    op: arith.IntegerResize | arith.IndexConversion | arith.IntegerToFloat | arith.FloatToInteger,
) -> Folded:
    return evaluate(op)


@fold
def fold_bitcast(op: arith.Bitcast) -> Folded:
    """Constants hold floats as bits already, so this works for types that Python has no number for."""
    constant, type = constant_of(op.source), op.result.type
    if isinstance(constant, Numbers) and can_be_constant(type):
        return from_raw(list(map(unsigned_view(type), raw_elements(constant))), type)
    if is_poison(op.source):
        return POISON
    return op.source if op.source.type is type else None


@canonicalization
def bitcast_of_bitcast(op: arith.Bitcast) -> Op | None:
    inner = op.source.owner
    return arith.Bitcast(inner.source, result=op.result.type) if isinstance(inner, arith.Bitcast) else None


@canonicalization
def sign_extension_of_unsigned(op: ExtSI) -> Op | None:
    inner = op.source.owner
    return ExtUI(inner.source, result=op.result.type) if isinstance(inner, ExtUI) else None


@canonicalization
def partly_undone_extension(op: TruncI) -> Op | None:
    inner = op.source.owner
    if isinstance(inner, ExtSI | ExtUI) and element_width(inner.source.type) < element_width(op.result.type):
        return type(inner)(inner.source, result=op.result.type)
    return None


@canonicalization
def high_part_by_signed_shift(op: TruncI, rewriter: Rewriter) -> Op | None:
    """If just the copies of the sign are cut off, the shift needn't make them. `nsw` depended on them."""
    shift = op.source.owner
    dropped = element_width(op.source.type) - element_width(op.result.type)
    if not isinstance(shift, arith.ShRSI) or not is_integer(shift.rhs, dropped):
        return None
    shifted = rewriter.value(arith.ShRUI(shift.lhs, shift.rhs, exact=shift.exact))
    return TruncI(shifted, result=op.result.type, overflow=op.overflow - {"nsw"})


@canonicalization
def rounding_of_converted_integer(op: TruncF) -> Op | None:
    """Converts straight to the narrow type, provided that the first step didn't round too."""
    inner = op.source.owner
    if not isinstance(inner, arith.IntegerToFloat) or op.rounding:
        return None
    wide, narrow = format_of(op.source.type), format_of(op.result.type)
    # Integers that the wide type must round are infinite in a narrow type of small range either way.
    overflows_first = narrow.specials == "ieee" and narrow.bias <= wide.fraction_bits
    if inner.magnitude_bits > wide.fraction_bits + 1 and not overflows_first:
        return None
    return type(inner)(inner.source, result=op.result.type)


@canonicalization
def index_round_trip(op: arith.IndexConversion) -> Value | None:
    """There and back, unless the type in between drops bits."""
    inner = op.source.owner
    if isinstance(inner, type(op)) and inner.source.type is op.result.type:
        return inner.source if element_width(op.source.type) >= element_width(op.result.type) else None
    return None


@canonicalization
def index_of_extension(op: arith.IndexConversion) -> Op | None:
    inner = op.source.owner
    if isinstance(inner, ExtSI if isinstance(op, arith.IndexCast) else ExtUI):
        return type(op)(inner.source, result=op.result.type)
    return None
