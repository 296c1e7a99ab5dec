"""Simplifies the ops on integers and booleans."""

import operator
from collections.abc import Callable

from pyopt.dialects import spirv, ub
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, number_attr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter

# What an op gives for two integers, or `None` where that is undefined.
Rule = Callable[[IntegerAttr, IntegerAttr], int | None]


def _unsigned(function: Callable[[int, int], int]) -> Rule:
    return lambda lhs, rhs: function(lhs.unsigned, rhs.unsigned)


def _signed(function: Callable[[int, int], int]) -> Rule:
    return lambda lhs, rhs: function(lhs.signed, rhs.signed)


def _dividing(rule: Rule, is_signed: bool) -> Rule:
    def checked(lhs: IntegerAttr, rhs: IntegerAttr) -> int | None:
        overflows = is_signed and rhs.signed == -1 and lhs.unsigned == 1 << (lhs.type.bit_width - 1)
        return None if overflows or not rhs.value else rule(lhs, rhs)

    return checked


def _shifting(function: Callable[[IntegerAttr, int], int]) -> Rule:
    return lambda lhs, rhs: function(lhs, rhs.unsigned) if rhs.unsigned < lhs.type.bit_width else None


def _toward_zero(dividend: int, divisor: int) -> int:
    return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)


_RULES: dict[type[Op], Rule] = {
    spirv.IAdd: _unsigned(operator.add),
    spirv.ISub: _unsigned(operator.sub),
    spirv.IMul: _unsigned(operator.mul),
    spirv.UDiv: _dividing(_unsigned(operator.floordiv), is_signed=False),
    spirv.UMod: _dividing(_unsigned(operator.mod), is_signed=False),
    spirv.SDiv: _dividing(_signed(_toward_zero), is_signed=True),
    spirv.SMod: _dividing(_signed(operator.mod), is_signed=True),
    spirv.SRem: _dividing(_signed(lambda lhs, rhs: lhs - rhs * _toward_zero(lhs, rhs)), is_signed=True),
    spirv.BitwiseAnd: _unsigned(operator.and_),
    spirv.BitwiseOr: _unsigned(operator.or_),
    spirv.BitwiseXor: _unsigned(operator.xor),
    spirv.ShiftLeftLogical: _shifting(lambda lhs, count: lhs.unsigned << count),
    spirv.ShiftRightLogical: _shifting(lambda lhs, count: lhs.unsigned >> count),
    spirv.ShiftRightArithmetic: _shifting(lambda lhs, count: lhs.signed >> count),
    spirv.IEqual: _unsigned(operator.eq),
    spirv.INotEqual: _unsigned(operator.ne),
    spirv.LogicalEqual: _unsigned(operator.eq),
    spirv.LogicalNotEqual: _unsigned(operator.ne),
    spirv.SLessThan: _signed(operator.lt),
    spirv.SLessThanEqual: _signed(operator.le),
    spirv.SGreaterThan: _signed(operator.gt),
    spirv.SGreaterThanEqual: _signed(operator.ge),
    spirv.ULessThan: _unsigned(operator.lt),
    spirv.ULessThanEqual: _unsigned(operator.le),
    spirv.UGreaterThan: _unsigned(operator.gt),
    spirv.UGreaterThanEqual: _unsigned(operator.ge),
}

# The right operand that leaves the left one as it is, and the one that is itself the result. True is -1.
_NEUTRAL: dict[type[Op], int] = {
    **dict.fromkeys((spirv.IAdd, spirv.BitwiseOr, spirv.BitwiseXor, spirv.LogicalOr, spirv.LogicalNotEqual), 0),
    **dict.fromkeys((spirv.ShiftLeftLogical, spirv.ShiftRightLogical, spirv.ShiftRightArithmetic), 0),
    **dict.fromkeys((spirv.IMul, spirv.SDiv, spirv.UDiv), 1),
    **dict.fromkeys((spirv.BitwiseAnd, spirv.LogicalAnd), -1),
}
_ABSORBING: dict[type[Op], int] = {
    **dict.fromkeys((spirv.IMul, spirv.BitwiseAnd, spirv.LogicalAnd), 0),
    **dict.fromkeys((spirv.BitwiseOr, spirv.LogicalOr), -1),
}

Binary = spirv.Binary | spirv.Shift | spirv.Comparison


def _uniform(value: Value) -> int | None:
    """The signed integer that a constant has in every lane."""
    scalar = splat_of(constant_of(value))
    return scalar.signed if isinstance(scalar, IntegerAttr) else None


def _lanes(value: Value) -> list[IntegerAttr] | None:
    constant = constant_of(value)
    if isinstance(constant, DenseAttr) and isinstance(value.type, VectorType):
        return [lane for lane in map(constant.at, range(value.type.element_count)) if isinstance(lane, IntegerAttr)]
    return [constant] if isinstance(constant, IntegerAttr) else None


def _constant(type: Type, lanes: list[int]) -> Attribute:
    return DenseAttr(type, tuple(map(int, lanes))) if isinstance(type, VectorType) else number_attr(lanes[0], type)


@fold
def decisive_right_operand(op: Binary) -> Folded:
    lhs, rhs = op.operands
    if (number := _uniform(rhs)) is None:
        return None
    if number == 1 and isinstance(op, spirv.SMod | spirv.SRem | spirv.UMod):
        return number_attr(0, op.result.type)
    if _NEUTRAL.get(type(op)) == number:
        return lhs
    return rhs if _ABSORBING.get(type(op)) == number else None


@fold
def equal_operands(op: spirv.ISub | spirv.BitwiseXor | spirv.IntegerComparison | spirv.LogicalBinary) -> Folded:
    """These give the same for any value twice, so zero stands for it."""
    rule = _RULES.get(type(op))
    if not rule or op.lhs is not op.rhs or isinstance(op.result.type, spirv.CooperativeMatrixType):
        return None
    return number_attr(rule(IntegerAttr(0), IntegerAttr(0)) or 0, op.result.type)


@fold
def idempotent(op: spirv.BitwiseAnd | spirv.BitwiseOr) -> Folded:
    return op.lhs if op.lhs is op.rhs else None


@fold
def mask_of_extension(op: spirv.BitwiseAnd) -> Folded:
    """A mask that keeps all the bits from before the zeros were added."""
    if not isinstance(extension := op.lhs.owner, spirv.UConvert) or (mask := _uniform(op.rhs)) is None:
        return None
    return None if ~mask & (1 << spirv.total_bits(extension.source.type.scalar)) - 1 else op.lhs


@fold
def constant_operands(op: Binary) -> Folded:
    rule, lhs, rhs = _RULES.get(type(op)), _lanes(op.operands[0]), _lanes(op.operands[1])
    if not (rule and lhs and rhs):
        return None
    lanes = list(map(rule, lhs, rhs))
    return None if None in lanes else _constant(op.result.type, [lane or 0 for lane in lanes])


@fold
def poison_operand(op: spirv.IAdd | spirv.ISub | spirv.IMul) -> Folded:
    poisoned = [operand for operand in op.operands if isinstance(operand.owner, ub.Poison)]
    return next((operand for operand in poisoned if operand.type is op.result.type), None)


@canonicalization
def remainder_of_remainder(op: spirv.UMod) -> Op | None:
    """Taking off multiples of 32 first changes nothing about the remainder by 4."""
    if not isinstance(inner := op.lhs.owner, spirv.UMod) or inner.lhs.type is not op.lhs.type:
        return None
    coarse, fine = _lanes(inner.rhs), _lanes(op.rhs)
    if not (coarse and fine) or not all(it.value for it in coarse + fine):
        return None
    divides = all(first.unsigned % second.unsigned == 0 for first, second in zip(coarse, fine, strict=True))
    return spirv.UMod(inner.lhs, op.rhs) if divides else None


@canonicalization
def known_halves(op: spirv.IAddCarry | spirv.SMulExtended | spirv.UMulExtended, rewriter: Rewriter) -> Op | None:
    """The low half, and the high half or the carry."""
    type, is_sum = op.lhs.type, isinstance(op, spirv.IAddCarry)

    def constant(lanes: list[int]) -> Value:
        return rewriter.value(spirv.Constant(value=_constant(type, lanes), result=type))

    if not is_sum and _uniform(op.rhs) == 0:
        return spirv.CompositeConstruct([op.rhs, op.rhs], result=op.result.type)
    if _uniform(op.rhs) == int(not is_sum) and not isinstance(op, spirv.SMulExtended):
        zero = constant([0] * spirv.lane_count(type))
        return spirv.CompositeConstruct([op.lhs, zero], result=op.result.type)
    if not ((lhs := _lanes(op.lhs)) and (rhs := _lanes(op.rhs))):
        return None
    combine = operator.add if is_sum else operator.mul
    rule = (_signed if isinstance(op, spirv.SMulExtended) else _unsigned)(combine)
    wholes = [whole or 0 for whole in map(rule, lhs, rhs)]
    low, high = constant(wholes), constant([whole >> lhs[0].type.bit_width for whole in wholes])
    blank = rewriter.value(spirv.Undef(result=op.result.type))
    return spirv.CompositeInsert(high, rewriter.value(spirv.CompositeInsert(low, blank, indices=(0,))), indices=(1,))


@fold
def negation(op: spirv.SNegate | spirv.Not | spirv.LogicalNot) -> Folded:
    """Of a negation, or of a constant."""
    inner = op.source.owner
    if isinstance(inner, Op) and type(inner) is type(op):
        return inner.operands[0]
    lanes = _lanes(op.source)
    if not lanes:
        return None
    return _constant(op.result.type, [-lane.value if isinstance(op, spirv.SNegate) else ~lane.value for lane in lanes])


@fold
def decided_select(op: spirv.Select) -> Folded:
    if op.true_value is op.false_value:
        return op.true_value
    condition = _uniform(op.condition)
    if condition is None:
        return None
    return op.true_value if condition else op.false_value


_OPPOSITES: dict[type[Op], type[Op]] = {
    spirv.IEqual: spirv.INotEqual,
    spirv.INotEqual: spirv.IEqual,
    spirv.LogicalEqual: spirv.LogicalNotEqual,
    spirv.LogicalNotEqual: spirv.LogicalEqual,
}


@canonicalization
def negated_equality(op: spirv.LogicalNot) -> Op | None:
    test = op.source.owner
    return _OPPOSITES[type(test)](*test.operands) if isinstance(test, Op) and type(test) in _OPPOSITES else None
