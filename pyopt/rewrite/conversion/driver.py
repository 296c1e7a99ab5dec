"""Legalizes ops one by one, outer and earlier ones first.

An op that is not legal is folded if it can be, and else given to its patterns, by benefit. A fold or a
pattern counts only if every op that it makes is legal, or can be legalized in turn. If not, it is undone.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pyopt.ir.attributes import Attribute
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike
from pyopt.rewrite.conversion.refusals import Attempt, Refused, explain, failure
from pyopt.rewrite.conversion.rewriter import ConversionRewriter
from pyopt.rewrite.conversion.target import ConversionTarget
from pyopt.rewrite.conversion.types import TypeConverter
from pyopt.rewrite.folding import FOLDS, apply_folds, materialize, try_fold
from pyopt.rewrite.patterns import Pattern, PatternSet, Refusal, Rule
from pyopt.rewrite.tracing import NO_MATCH, Tracer, current_tracer

Patterns = PatternSet | Iterable[Rule]


def apply_partial_conversion(
    root: Op, target: ConversionTarget, patterns: Patterns, types: TypeConverter | None = None
) -> None:
    """Converts what it can inside `root`. Only an illegal op that is left is an error."""
    _conversion(target, patterns, types).run(root, full=False)


def apply_full_conversion(
    root: Op, target: ConversionTarget, patterns: Patterns, types: TypeConverter | None = None
) -> None:
    """Converts everything inside `root`. Any op that is left and not known to be legal is an error."""
    _conversion(target, patterns, types).run(root, full=True)


def convert_with_root(root: Op, target: ConversionTarget, patterns: Patterns, types: TypeConverter, full: bool) -> None:
    """A partial or `full` conversion that also takes `root` itself, if that stands in a block."""
    _conversion(target, patterns, types).run(root, full, with_root=root.parent is not None)


def _conversion(target: ConversionTarget, patterns: Patterns, types: TypeConverter | None) -> "_Conversion":
    tracer = current_tracer()
    return _TracedConversion(target, patterns, types, tracer) if tracer else _Conversion(target, patterns, types)


class _Conversion:
    def __init__(self, target: ConversionTarget, patterns: Patterns, types: TypeConverter | None) -> None:
        self.target = target
        self.patterns = patterns if isinstance(patterns, PatternSet) else PatternSet(patterns)
        self.rewriter = ConversionRewriter(types or TypeConverter())
        self.op_count = 0
        self.active: list[Pattern] = []  # a pattern is not tried on its own output, which might never end

    def run(self, root: Op, full: bool, with_root: bool = False) -> None:
        ops = self._ops_in(root, [root] * with_root)
        self.op_count = len(ops)
        for op in ops:
            if (attempts := self._legalize(op)) is None:
                continue
            is_illegal = self.target.verdict(op) is not None
            if full or is_illegal:
                self.rewriter.commit()
                raise failure(op, attempts, is_illegal)
            explain(op, attempts)
        self.rewriter.commit()

    def _ops_in(self, parent: Op, found: list[Op]) -> list[Op]:
        for region in parent.regions:
            for block in region.blocks:
                for op in block.ops:
                    if not op.regions:
                        found.append(op)
                    elif not self.target.skips(op):
                        found.append(op)
                        self._ops_in(op, found)
        return found

    def _legalize(self, op: Op) -> list[Attempt] | None:
        """Gives `None` if the op is legal or gone, and else what was tried."""
        if op in self.rewriter.erased or self.target.verdict(op):
            return None
        if ConstantLike not in op.traits and self._fold(op):
            return None
        attempts = []
        for pattern in self.patterns.for_op(type(op)):
            if pattern not in self.active:
                if (reason := self._try(pattern, op)) is None:
                    return None
                attempts.append(Attempt(pattern.name, reason))
        return attempts

    def _fold(self, op: Op) -> bool:
        folded = try_fold(op)
        return folded is not None and self._finish_folding(op, folded)

    def _finish_folding(self, op: Op, folded: Sequence[Value | Attribute] | None) -> bool:
        """Goes on while the op folds in place. Says whether that, or what it folds to, is legal."""
        for _ in range(self.op_count):  # only a ring of ops in a graph region could take longer
            if folded is None or folded:
                break
            if self.target.verdict(op):
                return True
            folded = try_fold(op)
        if not folded:
            return False
        rewriter = self.rewriter
        checkpoint = rewriter.checkpoint()
        rewriter.start_at(op)
        with suppress(Refused):
            rewriter.replace(op, materialize(rewriter, op, folded))
            if self._legalize_all(rewriter.created_since(checkpoint)) is None:
                return True
        rewriter.roll_back(checkpoint)
        return False

    def _try(self, pattern: Pattern, op: Op) -> str | None:
        """Applies the pattern, or gives the reason why not and leaves the IR as it was."""
        rewriter = self.rewriter
        checkpoint, rewriter.location = rewriter.checkpoint(), op.location
        try:
            rewriter.converted_all(op.operands)  # up front, so that the order of casts doesn't depend on the pattern
            outcome = pattern.apply(op, rewriter)
        except Refused as refusal:
            outcome = Refusal(str(refusal))
        if outcome is True:
            new_ops = rewriter.created_since(checkpoint)
            self.active.append(pattern)
            reason = self._legalize_all(new_ops if op in rewriter.erased else [op, *new_ops])
            self.active.pop()
        else:
            reason = outcome.reason if isinstance(outcome, Refusal) else NO_MATCH
        if reason is not None:
            rewriter.roll_back(checkpoint)
        return reason

    def _legalize_all(self, ops: list[Op]) -> str | None:
        """Gives the reason, if one of the ops can't be legalized."""
        for op in ops:
            verdict = self.target.verdict(op)
            if verdict is not True and (attempts := self._legalize(op)) is not None:
                reasons = [verdict.reason] if isinstance(verdict, Refusal) else [reason for _, reason in attempts]
                return f"it gives '{op.written_name}', which is not legal" + "".join(f": {it}" for it in reasons[:1])
        return None


class _TracedConversion(_Conversion):
    def __init__(self, target: ConversionTarget, patterns: Patterns, types: TypeConverter | None, tracer: Tracer):
        super().__init__(target, patterns, types)
        self.tracer = tracer

    def _fold(self, op: Op) -> bool:
        for rule in FOLDS.for_op(type(op)):
            with self.tracer.trying("fold", rule.name, op) as conclude:
                if (folded := apply_folds(op, [rule])) is not None:
                    is_legal = self._finish_folding(op, folded)
                    conclude(None if is_legal else "what it gives is not legal")
                    return is_legal
                conclude(NO_MATCH)
        return False

    def _try(self, pattern: Pattern, op: Op) -> str | None:
        with self.tracer.trying("pattern", pattern.name, op) as conclude:
            conclude(reason := super()._try(pattern, op))
        return reason
