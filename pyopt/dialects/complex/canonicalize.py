"""Folds of the complex dialect. Those that hold only in exact arithmetic need the fast-math flags that allow them."""

from pyopt.dialects import arith, complex
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.constraints import AnyFloat, SignlessInteger
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import ComplexType
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization

_NO_SPECIAL_VALUES = frozenset(["nnan", "ninf", "nsz"])
_AS_EXACT = _NO_SPECIAL_VALUES | {"reassoc"}


def _parts(value: Value) -> list[float] | None:
    if not isinstance(value.owner, complex.Constant):
        return None
    return [part.value for part in value.owner.value.items if isinstance(part, FloatAttr)]


@fold
def reassembled(op: complex.Create) -> Value | None:
    match op.real.owner, op.imaginary.owner:
        case complex.Re(source=source), complex.Im(source=other) if source is other:
            return source
    return None


@fold
def known_part(op: complex.Re | complex.Im) -> Folded:
    match op.source.owner:
        case complex.Constant(value=value):
            return value.items[isinstance(op, complex.Im)]
        case complex.Create(operands=parts):
            return parts[isinstance(op, complex.Im)]
    return None


@canonicalization
def part_of_negation(op: complex.Re | complex.Im) -> Op | None:
    match op.source.owner:
        case complex.Neg(source=Value(owner=complex.Create(operands=parts))):
            return arith.NegF(parts[isinstance(op, complex.Im)])
    return None


@fold
def applied_twice(op: complex.Neg | complex.Conj) -> Value | None:
    inner = op.source.owner
    return inner.source if isinstance(inner, type(op)) else None


@fold
def with_zero(op: complex.Add | complex.Sub) -> Value | None:
    """Adding +0, or subtracting -0, would turn a part of -0 into +0."""
    if (parts := _parts(op.rhs)) != [0, 0]:
        return None
    neutral = repr(-0.0 if isinstance(op, complex.Add) else 0.0)
    return op.lhs if "nsz" in op.fastmath or all(repr(part) == neutral for part in parts) else None


@fold
def with_one(op: complex.Mul | complex.Div) -> Value | None:
    """Each part meets the 0 of `1 + 0i`, which makes NaN of an infinity."""
    return op.lhs if _parts(op.rhs) == [1, 0] and op.fastmath >= _NO_SPECIAL_VALUES else None


@fold
def undone_sum(op: complex.Add | complex.Sub) -> Value | None:
    if not op.fastmath >= _AS_EXACT:
        return None
    match op, op.lhs.owner, op.rhs.owner:
        case (complex.Add(), complex.Sub() as inner, _) | (complex.Sub(), complex.Add() as inner, _) if (
            inner.rhs is op.rhs
        ):
            return inner.lhs
        case complex.Add(), _, complex.Sub() as inner if inner.rhs is op.lhs:
            return inner.lhs
    return None


@fold
def exponential_of_logarithm(op: complex.Exp) -> Value | None:
    """The reverse doesn't hold even in exact arithmetic, since the logarithm brings an angle within ±π."""
    inner = op.source.owner
    return inner.source if isinstance(inner, complex.Log) and op.fastmath >= _AS_EXACT else None


@fold
def bitcast_to_own_type(op: complex.Bitcast) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@canonicalization
def bitcast_of_bitcast(op: complex.Bitcast | arith.Bitcast) -> Op | Value | None:
    inner = op.source.owner
    if not isinstance(inner, complex.Bitcast | arith.Bitcast) or complex.Bitcast not in (type(op), type(inner)):
        return None
    source, target = inner.source, op.result.type
    if source.type is target:
        return source
    count = sum(isinstance(type, ComplexType) for type in (source.type, target))
    if count == 1:
        return complex.Bitcast(source, result=target)
    is_signless = all(AnyFloat.accepts(type) or SignlessInteger.accepts(type) for type in (source.type, target))
    return arith.Bitcast(source, result=target) if is_signless else None
