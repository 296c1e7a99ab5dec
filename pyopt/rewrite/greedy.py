"""Applies patterns, folds and dead-op removal until nothing changes, in mlir-opt's order."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from pyopt.ir.effects import is_removable
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike, Elementwise
from pyopt.rewrite.folding import FOLDS, ConstantPool, apply_folds, materialize
from pyopt.rewrite.patterns import Pattern, PatternSet, Rule
from pyopt.rewrite.regions import Reachability, branching_regions, erase_unreachable_blocks, simplify_control_flow
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.tracing import current_tracer, traced
from pyopt.support.diagnostics import CompileError

_Rules = tuple[list[Pattern], list[Pattern]]  # the folds and the patterns of one class of op

_REWRITES_PER_OP = 1000  # more than this means that patterns undo each other
_MANY_OPERANDS = 64  # an op with as many waits its turn, or it would be looked at again as each of them changes
_LONG_CHAIN = 48  # ops of one class, each an operand of the next
_MANY_USERS = 8
_MOVES_PER_OP = 8  # of the uses of values with many users


class Outcome(NamedTuple):
    changed: bool  # hoisting and merging constants doesn't count
    converged: bool


def apply_patterns(op: Op, /, *patterns: Callable[..., object]) -> bool:
    """Applies patterns, folds and dead-op removal inside `op` until nothing changes. Says whether anything did.

    A pattern takes an op of the classes in its annotation, and may take a `Rewriter` too. It gives what replaces
    the op; or `True`, if it made its changes through the rewriter; or `None` or a `Refusal`, if it doesn't apply.
    """
    return apply_greedily(op, patterns, top_down=True).changed


def apply_greedily(
    root: Op,
    patterns: PatternSet | Iterable[Rule] = (),
    *,
    top_down: bool = False,
    max_iterations: int = 10,
    max_rewrites: int | None = None,
    simplify_regions: bool = True,
) -> Outcome:
    """Rewrites everything inside `root`, in at most `max_iterations` sweeps.

    From the bottom up, each op of a chain may look through all before it, or hand all later uses to the one before.
    That takes quadratic time, so the driver goes top-down where it meets either.
    """
    driver = _Driver(root, patterns if isinstance(patterns, PatternSet) else PatternSet(patterns))
    changed_any, converged = False, True
    for region in root.regions:
        for _ in range(max_iterations):
            ops = region.walk() if top_down else _postorder(region)
            if not top_down and _has_long_chain(ops, driver.has_rules):
                ops, top_down = region.walk(), True
            branching = branching_regions(region, ops)
            changed = erase_unreachable_blocks(branching) | driver.sweep(ops, top_down, max_rewrites)
            if simplify_regions and branching:
                changed |= simplify_control_flow(branching_regions(region, region.walk()))
            if not changed:
                break
            changed_any = True
        else:
            converged = False
    return Outcome(changed_any, converged)


class _Driver(Rewriter):
    def __init__(self, root: Op, patterns: PatternSet) -> None:
        super().__init__()
        self.root, self.patterns = root, patterns
        self.rules: dict[type[Op], _Rules] = {}
        self.worklist: deque[Op] = deque()  # taken from the right
        self.queued: set[Op] = set()
        self.reachability = Reachability()
        self.moves_left = math.inf

    def sweep(self, ops: list[Op], top_down: bool, max_rewrites: int | None) -> bool:
        ops = self._pool_constants(ops)
        self._load_rules(ops)
        worklist = self.worklist = deque(reversed(ops) if top_down else ops)
        queued = self.queued = set(ops)
        reachability = self.reachability = Reachability()
        cut_off = reachability.cut_off
        self.moves_left = math.inf if top_down else _MOVES_PER_OP * (len(ops) + 100)
        rewrites, runaway = 0, _REWRITES_PER_OP * (len(ops) + 10)
        while worklist and rewrites != max_rewrites:
            op = worklist.pop()
            queued.discard(op)
            if op.parent is not None and not (cut_off and reachability.is_cut_off(op)) and self._simplify(op):
                rewrites += 1
                if rewrites > runaway:
                    raise CompileError(op.location, f"rewriting '{op.name}' doesn't come to rest")
        return rewrites > 0

    def _load_rules(self, ops: list[Op]) -> None:
        """Loading one dialect may add patterns for the ops of another, so all load before any rule is looked up."""
        if new_kinds := [kind for kind in dict.fromkeys(map(type, ops)) if kind not in self.rules]:
            for kind in new_kinds:
                self.patterns.for_op(kind)
            self.rules.clear()

    @staticmethod
    def _pool_constants(ops: list[Op]) -> list[Op]:
        pool, kept = ConstantPool(), []
        for op in ops:
            if ConstantLike in op.traits and op.parent and (first := pool.add(op)) is not op:
                op.replace_with(first.results)
            else:
                kept.append(op)
        return kept

    def _simplify(self, op: Op) -> bool:
        for result in op.results:
            if result.users:
                break
        else:
            if is_removable(op):
                self.erase(op)
                return True
        folds, patterns = self.rules.get(type(op)) or self._find_rules(type(op))
        folded = apply_folds(op, folds) if folds else None
        if folded:
            self.start_at(op)
            self.replace(op, materialize(self, op, folded))
            return True
        if folded is not None:
            self.on_change(op)
            return True
        if targets := op.successors:
            self.reachability.watch(op.block.region)
        for pattern in patterns:
            if pattern.apply(op, self):
                if targets:
                    self.reachability.recheck(targets)
                if op.parent:
                    self.on_change(op)
                return True
        return False

    def _find_rules(self, kind: type[Op]) -> _Rules:
        folds, patterns = [] if ConstantLike in kind.traits else FOLDS.for_op(kind), self.patterns.for_op(kind)
        if tracer := current_tracer():
            folds, patterns = traced(tracer, "fold", folds), traced(tracer, "pattern", patterns)
        self.rules[kind] = folds, patterns
        return folds, patterns

    def has_rules(self, kind: type[Op]) -> bool:
        """Whether they may look along a chain. The folds of elementwise ops see only their neighbours."""
        return bool(self.patterns.for_op(kind) or (Elementwise not in kind.traits and FOLDS.for_op(kind)))

    def replace_uses(self, old: Value, new: Value) -> None:
        moved = len(old.users)
        super().replace_uses(old, new)
        if moved > _MANY_USERS:
            self.moves_left -= moved
            if self.moves_left < 0:
                self._turn_top_down()

    def _turn_top_down(self) -> None:
        self.moves_left = math.inf
        self.worklist.clear()
        self.worklist.extendleft(op for op in self.root.walk() if op in self.queued)

    def on_change(self, op: Op) -> None:
        if op not in self.queued and op is not self.root:
            self.queued.add(op)
            if len(op.operands) < _MANY_OPERANDS:
                self.worklist.append(op)
            else:
                self.worklist.appendleft(op)
            self._revisit_ancestors(op)

    def on_erase(self, op: Op) -> None:
        for erased in op.walk() if op.regions else (op,):
            for operand in erased.operands:
                if len(operand.users) <= 2 and not isinstance(operand.owner, Block):
                    self.on_change(operand.owner)
        self._revisit_ancestors(op)

    def _revisit_ancestors(self, op: Op) -> None:
        """An op may simplify once its body has. It waits its turn, so a long body doesn't revisit it often."""
        while (block := op.parent) and (region := block.parent) and (owner := region.parent):
            if owner is self.root or owner in self.queued:
                return
            self.queued.add(owner)
            self.worklist.appendleft(owner)
            op = owner


def _has_long_chain(ops: list[Op], counts: Callable[[type[Op]], bool]) -> bool:
    lengths: dict[Op | Block, int] = {}
    for op in ops if len(ops) > _LONG_CHAIN else ():
        for operand in op.operands:
            if type(operand.owner) is type(op):
                lengths[op] = max(lengths.get(op, 0), lengths.get(operand.owner, 1) + 1)
                if lengths[op] == _LONG_CHAIN and counts(type(op)):
                    return True
    return False


def _postorder(region: Region, found: list[Op] | None = None) -> list[Op]:
    found = [] if found is None else found
    for block in region.blocks:
        op = block.first
        while op is not None:
            if op.regions:
                for nested in op.regions:
                    _postorder(nested, found)
            found.append(op)
            op = op.next
    return found
