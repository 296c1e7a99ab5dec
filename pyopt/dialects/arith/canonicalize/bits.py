"""Bitwise ops and shifts."""

from pyopt.dialects.arith import AndI, ExtSI, ExtUI, OrI, ShLI, ShRSI, ShRUI, XOrI
from pyopt.dialects.arith.canonicalize.constants import evaluate, filled, is_integer
from pyopt.dialects.arith.canonicalize.integers import other_operand
from pyopt.dialects.ub import is_poison
from pyopt.editions.history import ARITH_DIALECT
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


def complemented(value: Value) -> Value | None:
    """The x of `x ^ -1`."""
    op = value.owner
    return op.lhs if isinstance(op, XOrI) and is_integer(op.rhs, -1) else None


@fold
def fold_and(op: AndI) -> Folded:
    """x & 0, x & -1, x & x, x & ~x, and a & (a & b)."""
    if is_integer(op.rhs, 0):
        return op.rhs
    if is_integer(op.rhs, -1) or op.lhs is op.rhs:
        return op.lhs
    if complemented(op.lhs) is op.rhs or complemented(op.rhs) is op.lhs:
        return filled(0, op.result.type)
    for nested, repeated in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if isinstance(nested.owner, AndI) and repeated in nested.owner.operands:
            return nested
    return evaluate(op)


@fold
def fold_or(op: OrI) -> Folded:
    """x | 0, x | x, x | -1, and x | ~x."""
    if is_integer(op.rhs, 0) or op.lhs is op.rhs:
        return op.lhs
    if is_integer(op.rhs, -1):
        return op.rhs
    for flipped, plain in ((op.rhs, op.lhs), (op.lhs, op.rhs)):
        if isinstance(flipped.owner, XOrI) and complemented(flipped) is plain:
            return flipped.owner.rhs
    return evaluate(op)


@fold
def fold_xor(op: XOrI) -> Folded:
    """x ^ 0, x ^ x, and (a ^ b) ^ b."""
    if is_integer(op.rhs, 0):
        return op.lhs
    if op.lhs is op.rhs:
        return filled(0, op.result.type)
    for nested, repeated in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if isinstance(nested.owner, XOrI) and repeated in nested.owner.operands:
            return other_operand(nested.owner, repeated)
    return evaluate(op)


@fold(since=ARITH_DIALECT)
def fold_shift(op: ShLI | ShRSI | ShRUI) -> Folded:
    """As in mlir-opt, a shift of poison stays."""
    if is_integer(op.rhs, 0):
        return op.lhs
    return None if any(map(is_poison, op.operands)) else evaluate(op)


def narrow_operands(op: Op) -> tuple[ExtSI | ExtUI, Value] | None:
    """If both operands are widened alike from one type: the first one's extension, and the second one's source."""
    first, second = (operand.owner for operand in op.operands)
    if isinstance(first, ExtSI | ExtUI) and isinstance(second, type(first)) and first.source.type is second.source.type:
        return first, second.source
    return None


@canonicalization
def bitwise_of_extensions(op: AndI | OrI | XOrI, rewriter: Rewriter) -> Op | None:
    """Works in the narrow type, and widens once."""
    if not (narrow := narrow_operands(op)):
        return None
    extension, rhs = narrow
    return type(extension)(rewriter.value(type(op)(extension.source, rhs)), result=op.result.type)
