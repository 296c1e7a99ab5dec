"""Whether the function itself may put poison into a vector. Its arguments and memory are taken to hold none."""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, ub, vector
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.flags import has_poison_flags
from pyopt.ir.interfaces.regions import incoming_values
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, VectorType
from pyopt.ir.types import IndexType


def may_hold_poison(value: Value) -> bool:
    pending, seen = [value], {value}
    for current in pending:
        owner, sources = current.owner, incoming_values(current)
        if sources is None and not isinstance(owner, Block):
            if _makes_poison(owner):
                return True
            sources = [operand for operand in _lanes_taken_by(owner) if _holds_lanes(operand)]
        pending += [source for source in sources or () if source not in seen]
        seen.update(sources or ())
    return False


def _holds_lanes(value: Value) -> bool:
    """Not so for memory, or for an index into it."""
    return isinstance(value.type, VectorType) or not isinstance(value.type, ShapedType | IndexType)


def _makes_poison(op: Op) -> bool:
    match op:
        case ub.Poison() | arith.FloatToInteger():
            return True
        case vector.Shuffle(mask=mask):
            return any(lane < 0 for lane in mask)
        case arith.ShLI() | arith.ShRSI() | arith.ShRUI() if not _is_valid_shift(op.rhs):
            return True
    return has_poison_flags(op)


def _is_valid_shift(amount: Value) -> bool:
    bounds = Bounds()[amount].range
    numbers = constant.raw if isinstance(constant := constant_of(amount), DenseAttr) else bounds
    return all(0 <= number < arith.element_width(amount.type) for number in numbers)


def _lanes_taken_by(op: Op) -> Sequence[Value]:
    match op:
        case vector.TransferRead() if all(op.in_bounds) and not (op.mask or vector.is_masked(op)):
            return []  # the padding is never used
        case vector.Insert():
            return _inserted_parts(op)
    return op.operands


def _inserted_parts(last: vector.Insert) -> list[Value]:
    """Those of a chain of inserts, and the vector that it starts from unless all of that is overwritten."""
    parts, missing = {}, last.result.type.element_count
    start: Value = last.result
    while missing and isinstance(op := start.owner, vector.Insert):
        if op.dynamic_position or op.value.type is not last.value.type or op.static_position in parts:
            break
        parts[op.static_position], start = op.value, op.dest
        missing -= op.value.type.element_count if isinstance(op.value.type, VectorType) else 1
    return [*parts.values(), *[start] * bool(missing)] if parts else [last.value, last.dest]
