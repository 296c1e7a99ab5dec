"""Checks a whole tree of ops, in the order that mlir-opt does, so that both stop at the same op."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from pyopt.editions import Edition, current_edition
from pyopt.ir.declared_checks import check_block_counts, check_declared
from pyopt.ir.dominance import Dominance
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import IsolatedFromAbove, NoTerminator, SymbolTable, Terminator, Trait
from pyopt.support.diagnostics import CompileError, plural
from pyopt.support.limits import allow_deep_recursion
from pyopt.support.memo import memoized

Check = Callable[[Op], None]
Signature = tuple[object, ...]
_type_of = attrgetter("type")


def verify(op: Op) -> None:
    """Raises `CompileError` at the first fault in `op` or anything nested in it."""
    allow_deep_recursion()
    _Verifier().verify_isolated(op)


def is_valid(op: Op) -> bool:
    """The custom form takes valid IR for granted. Only functions and modules can be verified while detached."""
    if not op.parent and not op.has(IsolatedFromAbove):
        return False
    try:
        verify(op)
    except CompileError:
        return False
    return True


class _Plan:
    """The checks that one kind of op needs, without the hooks that it leaves empty."""

    def __init__(
        self, of_signature: list[Check], in_context: list[Check], after_regions: list[Check], uses_symbols: bool
    ) -> None:
        self.of_signature = of_signature  # these see only types and attributes, and run once for each combination
        self.in_context, self.after_regions, self.uses_symbols = in_context, after_regions, uses_symbols


_NOTHING_MORE = _Plan([], [], [], False)


@memoized
def _plan(kind: type[Op]) -> _Plan:
    if issubclass(kind, UnregisteredOp):
        return _NOTHING_MORE
    overrides = kind.declaration.overrides

    def hooks(name: str) -> list[Check]:
        traits = [trait for trait in kind.traits if getattr(type(trait), name) is not getattr(Trait, name)]
        return [getattr(trait, name) for trait in traits] + [getattr(kind, name)] * overrides(name)

    inferred: list[Check] = [_check_inferred_types] * overrides("infer_result_types")
    last: list[Check] = [_check_is_last] * (Terminator in kind.traits)
    of_signature, in_context = [check_declared, *hooks("verify"), *inferred], last + hooks("verify_in_context")
    if kind.declaration.regions or kind.declaration.successors:  # any check but a type rule may look at these
        rules: list[Check] = [rule.verify for rule in kind.declaration.type_rules]
        counts = [check_block_counts] * bool(kind.declaration.regions)
        in_context = [*counts, *[check for check in of_signature[1:] if check not in rules], *in_context]
        of_signature = [check_declared, *rules]
    return _Plan(of_signature, in_context, hooks("verify_regions"), overrides("verify_symbol_uses"))


@memoized
def _valid_signatures(edition: Edition) -> dict[Signature, _Plan]:
    """Kept from one call to the next, since a pass leaves most signatures as they were."""
    return {}


def _check_inferred_types(op: Op) -> None:
    inferred = op.infer_result_types()
    if inferred is not None and tuple(inferred) != op.result_types:
        raise op.error(
            f"result types ({_listed(op.results)}) differ from the inferred ({', '.join(map(str, inferred))})"
        )


def _check_is_last(op: Op) -> None:
    if op.next:
        raise op.error("must be the last operation in the parent block")


def _listed(values: Sequence[Value]) -> str:
    return ", ".join(str(value.type) for value in values)


class _Verifier:
    def __init__(self) -> None:
        self.valid_signatures = _valid_signatures(current_edition())
        self.dominance = Dominance()
        self.visible: set[Value] = set()  # values known to dominate the op at hand
        self.doubtful: list[Op] = []  # ops with an operand that wasn't visible
        self.symbol_users: list[Op] = []
        self.isolated: list[Op] = []  # ops that wait until their neighbours are checked

    def verify_isolated(self, op: Op) -> None:
        outer = self.visible, self.doubtful
        self.visible, self.doubtful = set(), []
        self.verify_op(op)
        for user in self.doubtful:
            self.check_dominance(user, op)
        self.visible, self.doubtful = outer

    def verify_op(self, op: Op) -> None:
        kind, operands = type(op), op.operands
        shape = len(operands), len(op.regions), len(op.successors)
        signature = (kind, op.attributes, shape, *map(_type_of, operands + op.results))
        plan = self.valid_signatures.get(signature) or self.check_signature(op, signature)
        for check in plan.in_context:
            check(op)
        if op.successors:
            _check_successors(op)
        if op.regions:
            self.verify_nested(op)
            for check in plan.after_regions:
                check(op)
        if plan.uses_symbols:
            self.symbol_users.append(op)

    def check_signature(self, op: Op, signature: Signature) -> _Plan:
        plan = _plan(type(op))
        for check in plan.of_signature:
            check(op)
        has_more = plan.in_context or plan.after_regions or plan.uses_symbols
        plan = self.valid_signatures[signature] = plan if has_more else _NOTHING_MORE
        return plan

    def verify_nested(self, op: Op) -> None:
        outer_isolated, first_user = self.isolated, len(self.symbol_users)
        self.isolated = []
        for region in op.regions:
            self.verify_region(op, region)
        waiting, self.isolated = self.isolated, outer_isolated
        for nested in waiting:
            self.verify_isolated(nested)
        if SymbolTable in op.traits:
            symbols = Symbols()
            symbols.table(op)
            for user in self.symbol_users[first_user:]:
                user.verify_symbol_uses(symbols)
            del self.symbol_users[first_user:]

    def verify_region(self, op: Op, region: Region) -> None:
        if not region.blocks:
            return
        entry, has_others = region.blocks[0], len(region.blocks) > 1
        if entry.users:
            raise op.error("entry block of region may not have predecessors")
        may_stay_open = not has_others and (NoTerminator in op.traits or isinstance(op, UnregisteredOp))
        from_entry = self.verify_block(op, entry, may_stay_open)
        if has_others:
            self.verify_later_blocks(op, region)
        self.visible.difference_update(from_entry)

    def verify_later_blocks(self, op: Op, region: Region) -> None:
        """A block's values stay visible while it dominates the blocks that follow, so few uses are doubtful."""
        dominates = self.dominance.tree(region).dominates
        above: list[tuple[Block, list[Value]]] = []
        for block in region.blocks[1:]:
            while above and not dominates(above[-1][0], block):
                self.visible.difference_update(above.pop()[1])
            above.append((block, self.verify_block(op, block, may_stay_open=False)))
        for _, defined in above:
            self.visible.difference_update(defined)

    def verify_block(self, parent: Op, block: Block, may_stay_open: bool) -> list[Value]:
        """Gives the values that the block made visible."""
        if not block.last and not may_stay_open:
            raise CompileError(parent.location, "empty block: expect at least a terminator", op=parent)
        visible, valid = self.visible, self.valid_signatures
        defined = list(block.arguments)
        visible.update(defined)
        op = block.first
        while op is not None:
            operands, results = op.operands, op.results
            if not visible.issuperset(operands):
                self.doubtful.append(op)
            if op.regions or op.successors:
                if op.regions and IsolatedFromAbove in op.traits:
                    self.isolated.append(op)
                else:
                    self.verify_op(op)
            else:  # the common case of `verify_op`, without the call
                signature: Signature
                if not (operands or results):
                    signature = type(op), op.attributes
                elif len(results) != 1 or len(operands) > 2:
                    signature = (type(op), op.attributes, *map(_type_of, operands + results), len(operands))
                elif operands:
                    first, last_operand = operands[0].type, operands[-1].type
                    signature = type(op), op.attributes, len(operands), first, last_operand, results[0].type
                else:
                    signature = type(op), op.attributes, results[0].type
                plan = valid.get(signature) or self.check_signature(op, signature)
                if plan is not _NOTHING_MORE:
                    for check in plan.in_context:
                        check(op)
                    if plan.uses_symbols:
                        self.symbol_users.append(op)
            if results:
                visible.update(results)
                defined += results
            op = op.next
        last = block.last
        if last and not (may_stay_open or Terminator in last.traits or isinstance(last, UnregisteredOp)):
            raise CompileError(last.location, f"block with no terminator, has '{last.name}'", op=last)
        return defined

    def check_dominance(self, user: Op, root: Op) -> None:
        for position, operand in enumerate(user.operands):
            if not self.dominance.dominates(operand, user):
                error = CompileError(user.location, f"operand #{position} does not dominate this use", op=user)
                raise error.note(operand.location, "operand defined here")
            if IsolatedFromAbove in root.traits and not any(region.defines(operand) for region in root.regions):
                error = user.error("using value defined outside the region")
                raise error.note(root.location, "required by region isolation constraints")


def _check_successors(op: Op) -> None:
    if op.next:
        raise op.error("has successors, so it must end its block")
    region = op.block.parent
    for position, successor in enumerate(op.successors):
        if successor.parent is not region:
            raise op.error("branches to a block of a different region")
        passed = op.forwarded(position)
        if passed is not None and (passed or successor.arguments) and types_of(passed) != successor.argument_types:
            raise op.error(
                f"passes {plural(len(passed), 'operand')} ({_listed(passed)}) to successor #{position}, "
                f"which takes ({_listed(successor.arguments)})"
            )
