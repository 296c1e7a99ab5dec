"""Lowers complex arithmetic to that on the two members of a struct."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pyopt.conversions.llvm.building import blank, constant, struct_of
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import complex, llvm
from pyopt.dialects.complex import formulas
from pyopt.dialects.complex.formulas import Pair
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import ComplexType, Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern, pattern

_PLAIN: list[Pattern] = []
lowering = Decorator(_PLAIN)


class _Emitter:
    """The `Reals` that emit an op for each step, with the flags of `op`."""

    def __init__(self, op: complex.Arithmetic, rewriter: LlvmRewriter) -> None:
        def flagged(kind: type[Op], *operands: Value) -> Value:
            return rewriter.value(kind(*operands, fastmath=op.fastmath))

        self.add, self.sub = partial(flagged, llvm.FAdd), partial(flagged, llvm.FSub)
        self.mul, self.div = partial(flagged, llvm.FMul), partial(flagged, llvm.FDiv)
        self.abs, self.sqrt = partial(flagged, llvm.FAbs), partial(flagged, llvm.Sqrt)
        self.rewriter, self.type = rewriter, _float_type(op.operands[0])

    def constant(self, number: float) -> Value:
        return constant(self.rewriter, number, self.type)

    def copysign(self, number: Value, sign: Value) -> Value:
        return self.rewriter.value(llvm.CopySign(number, sign))

    def compare(self, predicate: str, lhs: Value, rhs: Value) -> Value:
        return self.rewriter.value(llvm.FCmp(lhs, rhs, predicate=predicate))

    def both(self, lhs: Value, rhs: Value) -> Value:
        return self.rewriter.value(llvm.And(lhs, rhs))

    def either(self, lhs: Value, rhs: Value) -> Value:
        return self.rewriter.value(llvm.Or(lhs, rhs))

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self.rewriter.value(llvm.Select(condition, if_true, if_false))


def _float_type(number: Value) -> Type:
    assert isinstance(number.type, ComplexType)
    if not llvm.is_compatible(number.type.element):
        raise Refused(f"LLVM can't compute with '{number.type.element}'")
    return number.type.element


def _parts(rewriter: LlvmRewriter, number: Value) -> Pair[Value]:
    _float_type(number)
    real, imaginary = (rewriter.value(llvm.ExtractValue(rewriter.converted(number), position=(at,))) for at in (0, 1))
    return real, imaginary


def patterns(scales: bool = True) -> list[Pattern]:
    """Unless it `scales`, a quotient or a magnitude squares the parts, and fails on very large and very small ones."""
    by_kind: dict[type[Op], Callable[..., Any]] = {
        complex.Add: formulas.add,
        complex.Sub: formulas.subtract,
        complex.Mul: formulas.multiply,
        complex.Div: formulas.divide if scales else formulas.divide_plainly,
        complex.Abs: formulas.magnitude if scales else formulas.plain_magnitude,
    }

    @pattern
    def arithmetic(op: complex.Add | complex.Sub | complex.Mul | complex.Div, rewriter: LlvmRewriter) -> Value:
        lhs, rhs = _parts(rewriter, op.lhs), _parts(rewriter, op.rhs)
        result = blank(rewriter, rewriter.types.convert(op.result.type))
        for position, part in enumerate(by_kind[type(op)](_Emitter(op, rewriter), lhs, rhs)):
            result = rewriter.value(llvm.InsertValue(result, part, position=(position,)))
        return result

    @pattern
    def magnitude(op: complex.Abs, rewriter: LlvmRewriter) -> Value:
        size: Value = by_kind[complex.Abs](_Emitter(op, rewriter), _parts(rewriter, op.source))
        return size

    return [arithmetic, magnitude, *_PLAIN]


@lowering
def constant_(op: complex.Constant, rewriter: LlvmRewriter) -> Op:
    return llvm.Constant(value=op.value, result=rewriter.types.convert(op.result.type))


@lowering
def create(op: complex.Create, rewriter: LlvmRewriter) -> Value:
    return struct_of(rewriter, rewriter.types.convert(op.result.type), rewriter.converted_all(op.operands))


@lowering
def part(op: complex.Re | complex.Im, rewriter: LlvmRewriter) -> Op:
    return llvm.ExtractValue(rewriter.converted(op.source), position=(int(isinstance(op, complex.Im)),))


@lowering
def negation(op: complex.Neg | complex.Conj, rewriter: LlvmRewriter) -> Value:
    real, imaginary = _parts(rewriter, op.source)
    if isinstance(op, complex.Neg):
        real = rewriter.value(llvm.FNeg(real))
    return struct_of(rewriter, rewriter.types.convert(op.result.type), [real, rewriter.value(llvm.FNeg(imaginary))])


@lowering
def comparison(op: complex.Comparison, rewriter: LlvmRewriter) -> Op:
    predicate, joiner = ("oeq", llvm.And) if isinstance(op, complex.Equal) else ("une", llvm.Or)
    pairs = zip(_parts(rewriter, op.lhs), _parts(rewriter, op.rhs), strict=True)
    return joiner(*[rewriter.value(llvm.FCmp(*pair, predicate=predicate)) for pair in pairs])


PATTERNS = patterns()
