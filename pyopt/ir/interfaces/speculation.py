"""Which ops may run where the program would not have reached them, as in front of a loop or a condition.

That takes three things, which are independent: the op has no effects, it is defined and ends on any operands that it
may get (`Op.is_speculatable`), and it is not `Convergent`.
"""

from collections.abc import Sequence

from pyopt.ir.attributes import IntegerAttr, TypedAttr
from pyopt.ir.effects import constant_of, has_no_effects, integer_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, UnrankedType
from pyopt.ir.traits import Convergent, Elementwise, IsolatedFromAbove, Terminator
from pyopt.ir.types import i1, index

_REACH = 6  # how many ops back to look for a source of poison


def can_run_early(op: Op) -> bool:
    return has_no_effects(op) and all(map(_is_harmless, op.walk()))


def _is_harmless(op: Op) -> bool:
    if Terminator in op.traits:
        return True
    if isinstance(op, RegionBranch):  # to branch on poison is undefined
        passed = max(len(edge.inputs) for edge in op.region_edges() if edge.origin is op)
        if not all(map(_is_never_poison, op.operands[: len(op.operands) - passed])):
            return False
    return Convergent not in op.traits and op.is_speculatable()


def _is_never_poison(value: Value, reach: int = _REACH) -> bool:
    """Knows constants, the arguments of functions, induction variables, and unflagged comparisons and logic on them."""
    if isinstance(op := value.owner, Block):
        parent = op.parent_op
        if isinstance(parent, LoopLike):
            return value in parent.induction_variables
        return op.is_entry and parent is not None and IsolatedFromAbove in parent.traits
    if isinstance(constant_of(value), TypedAttr):
        return True
    is_logic = Elementwise in op.traits and value.type is i1 and len(op.operands) > 1
    has_flags = any(field.key in op.attributes for field in op.declaration.attributes if field.key != "predicate")
    return reach > 0 and is_logic and not has_flags and all(_is_never_poison(it, reach - 1) for it in op.operands)


# Answers to `is_speculatable` that ops of several dialects share.


def has_static_sizes(op: Op) -> bool:
    """Whether the op takes no index and has only static shapes, so that the verifier has checked all its sizes."""
    if index in op.operand_types:
        return False
    types = (*op.operand_types, *op.result_types)
    return not any(isinstance(it, UnrankedType) or (isinstance(it, ShapedType) and not it.is_static) for it in types)


def are_in_bounds(indices: Sequence[Value], shape: Sequence[int | None]) -> bool:
    return all(integer_of(position) in range(size or 0) for position, size in zip(indices, shape, strict=True))


def is_safe_divisor(value: Value, is_signed: bool) -> bool:
    """Whether it is a constant that any number can be divided by. The least one overflows when divided by -1."""
    number = splat_of(constant_of(value))
    if not isinstance(number, IntegerAttr):
        return False
    is_minus_one = number.value == -1 or (number.type is i1 and number.value != 0)
    return number.value != 0 and not (is_signed and is_minus_one)
