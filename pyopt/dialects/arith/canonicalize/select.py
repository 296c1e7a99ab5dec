"""Selections whose choice is known, or doesn't matter."""

from pyopt.dialects import arith
from pyopt.dialects.arith import Select
from pyopt.dialects.arith.canonicalize.bits import complemented
from pyopt.dialects.arith.canonicalize.constants import is_integer
from pyopt.dialects.ub import is_poison
from pyopt.ir.attributes import TRUE
from pyopt.ir.constraints import SignlessInteger
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import ScalarType, i1
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def known_choice(op: Select) -> Value | None:
    """Poison may stand for anything, the other value included."""
    if op.if_true is op.if_false or is_integer(op.condition, 1):
        return op.if_true
    if is_integer(op.condition, 0) or is_poison(op.if_true):
        return op.if_false
    return op.if_true if is_poison(op.if_false) else None


@fold
def choice_of_booleans(op: Select) -> Value | None:
    is_identity = op.result.type is i1 and is_integer(op.if_true, 1) and is_integer(op.if_false, 0)
    return op.condition if is_identity else None


@fold
def choice_between_compared(op: Select) -> Value | None:
    """`a == b ? a : b` is b either way."""
    test = op.condition.owner
    if isinstance(test, arith.CmpI) and {test.lhs, test.rhs} == {op.if_true, op.if_false}:
        return {"eq": op.if_false, "ne": op.if_true}.get(test.predicate)
    return None


@fold
def choice_of_constant_elements(op: Select) -> Folded:
    """A mask that gets here is no splat, so expanding the others takes no more room than it does."""
    match [constant_of(operand) for operand in op.operands]:
        case [DenseAttr() as mask, DenseAttr() as if_true, DenseAttr() as if_false]:
            if isinstance(if_true.type.element, ScalarType):
                choices = zip(mask.raw, if_true.expanded(), if_false.expanded(), strict=True)
                return DenseAttr(if_true.type, tuple(first if bit else second for bit, first, second in choices))
    return None


@canonicalization
def nested_choice_on_same_condition(op: Select) -> Op | None:
    if isinstance(inner := op.if_false.owner, Select) and inner.condition is op.condition:
        return Select(op.condition, op.if_true, inner.if_false)
    if isinstance(inner := op.if_true.owner, Select) and inner.condition is op.condition:
        return Select(op.condition, inner.if_true, op.if_false)
    return None


@canonicalization
def negated_condition(op: Select) -> Op | None:
    condition = complemented(op.condition)
    return Select(condition, op.if_false, op.if_true) if condition else None


@canonicalization
def condition_as_number(op: Select, rewriter: Rewriter) -> Op | Value | None:
    """`c ? 1 : 0` widens c, and `c ? 0 : 1` widens its negation."""
    choices, type = (integer_of(op.if_true), integer_of(op.if_false)), op.result.type
    if choices not in ((1, 0), (0, 1)) or not SignlessInteger.accepts(type):
        return None
    bit = op.condition if choices == (1, 0) else rewriter.value(arith.XOrI(op.condition, rewriter.constant(TRUE)))
    return bit if type is i1 else arith.ExtUI(bit, result=type)
