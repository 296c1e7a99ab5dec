"""Folds: rewrites that need no new ops other than constants. Every rewriting pass applies them.

    @fold
    def cast_to_own_type(op: ShapeCast) -> Value | None: ...

A fold gives an existing value, an attribute or a number for each result, or the op itself if it
changed that in place, or `None`.
"""

from collections.abc import Sequence

from pyopt.editions.history import CONSTANTS_IN_FOLDING_ORDER
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.builder import Builder, constant_op
from pyopt.ir.effects import constant_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.traits import Commutative, IsolatedFromAbove
from pyopt.ir.types import IntegerType
from pyopt.rewrite.answers import folded_results
from pyopt.rewrite.patterns import Decorator, DialectPatterns, Pattern
from pyopt.rewrite.releases import follows

Folded = Value | Attribute | Sequence[Value | Attribute] | Op | None


class _Folds(DialectPatterns):
    def select(self, kind: type[Op]) -> list[Pattern]:
        reordering = Pattern(_constants_go_right, (kind,), takes_rewriter=False, benefit=-1)
        return super().select(kind) + [reordering] * (Commutative in kind.traits)


FOLDS = _Folds()
fold = Decorator(FOLDS)


def try_fold(op: Op) -> Sequence[Value | Attribute] | None:
    """What the op's results fold to. An empty answer means that the op was changed in place."""
    return apply_folds(op, FOLDS.for_op(type(op)))


def apply_folds(op: Op, folds: list[Pattern]) -> Sequence[Value | Attribute] | None:
    for rule in folds:
        folded: Folded = rule.function(op)
        if folded is None:
            continue
        if folded is op:
            return ()
        if not (isinstance(folded, (Value, Attribute)) and len(op.results) == 1):
            if tuple(results := folded_results(op, rule.name, folded)) != op.results:
                return results
        elif isinstance(folded, Value):
            if folded is not op.results[0]:  # an op in a graph region may be its own operand
                return (folded,)
        elif not isinstance(folded, IntegerAttr) or _has_constant(op):
            return (folded,)
    return None


def _has_constant(op: Op) -> bool:
    """An `arith.constant` can't be a signed or unsigned integer, though a constant array may hold one."""
    type = op.results[0].type
    return not (isinstance(type, IntegerType) and type.signedness and op.constant_op == "arith.constant")


def _constants_go_right(op: Op) -> Op | None:
    before = op.operands
    if len(before) == 2 and constant_of(before[0]) is None:
        return None
    op.set_operands(sorted(before, key=lambda operand: constant_of(operand) is not None))
    return None if op.operands == before else op


def skip_inner_cast(op: Op, inner: Op) -> Value | Op:
    """The fold for a cast of a cast, where one cast does for both."""
    source = inner.operands[0]
    if source.type is op.result.type:
        return source
    op.set_operand(0, source)
    return op


def materialize(builder: Builder, op: Op, folded: Sequence[Value | Attribute]) -> list[Value]:
    """Values for what `op` folded to."""
    values = []
    for position, item in enumerate(folded):
        if not isinstance(item, Value):
            item = builder.value(constant_op(item, op.results[position].type, op.constant_op))
        values.append(item)
    return values


def add_folded(builder: Builder, op: Op) -> Value:
    """Like `builder.value(op)`, but gives what the op folds to instead, if it does."""
    builder.block.insert(op, builder.anchor)
    while (folded := try_fold(op)) is not None and not folded:
        pass
    if not folded:
        return builder.value(op)
    values = materialize(builder, op, folded)
    op.erase()
    return values[0]


class ConstantPool:
    """Keeps one copy of each constant, at the top of the nearest isolated region."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Op] = {}
        self._last: dict[Block, Op] = {}
        self._members: set[Op] = set()
        self._newest_first = follows(CONSTANTS_IN_FOLDING_ORDER)

    def add(self, op: Op) -> Op:
        """Hoists the constant, or gives the equal one that came first."""
        block = _home(op)
        first = self._known.setdefault((block, op.dialect, constant_of(op.results[0]), op.results[0].type), op)
        if first is op:
            if not self._newest_first:
                block.insert(op, self._last[block].next if block in self._last else block.first)
            elif op.parent is not block or (op.prev and op.prev not in self._members):
                block.insert(op, block.first)
            self._members.add(op)
            self._last[block] = op
        return first


def _home(op: Op) -> Block:
    region = op.block.region
    while (owner := region.parent) and owner.parent:
        if IsolatedFromAbove in owner.traits or isinstance(owner, UnregisteredOp):
            break
        region = owner.parent.region
    return region.entry
