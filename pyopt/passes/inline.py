"""Replaces calls with the bodies of their functions, callees first, and canonicalizes each function.

    func.func private @double(%x: i32) -> i32 {
      %sum = arith.addi %x, %x : i32
      return %sum : i32
    }
    func.func @main(%n: i32) -> i32 {
      %0 = call @double(%n) : (i32) -> i32
      return %0 : i32
    }

becomes

    func.func @main(%n: i32) -> i32 {
      %0 = arith.addi %n, %n : i32
      return %0 : i32
    }

A private function goes once it has no uses. A call stays if it or its function has `no_inline`, if the
function is recursive or holds ops of unknown dialects, or if the body doesn't fit where the call is: in
a `gpu` op, several blocks where only one may be, or affine ops whose operands would become invalid.
A callee's stack buffers move out of the loops around the call, and the call stays if they can't.
It takes the calls of `func`, `llvm` and `spirv`. An LLVM function's `byval` arguments become copies, its `noalias`
arguments become alias scopes, and one that the linker may replace stays a call.
It is an error if calls multiply so that the result would have over 5,000,000 ops, and simplifying doesn't help.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from pyopt.analysis.symbol_uses import is_discardable, symbols_used_by
from pyopt.editions import LATEST
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import SymbolTable
from pyopt.passes import find_pass
from pyopt.rewrite.manager import PassManager, Step
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.inlining import inline_call, is_straight

# Each level of calls can double the size. Where the functions would grow past the first number, they get only a
# small allowance, which is enough if simplifying takes the growth back and is used up quickly if not.
_MOST_OPS, _ALLOWANCE = 5_000_000, 100_000


@define_pass(title="Inliner")
def inline(
    op: Op,
    *,
    default_pipeline: Annotated[tuple[str, ...], "The passes that simplify each function."] = ("canonicalize",),
    inlining_threshold: Annotated[int, "Largest callee, in percent of its caller's ops, or -1 for no limit."] = -1,
    max_iterations: Annotated[int, "Most rounds of simplifying and inlining for each function."] = 4,
) -> None:
    if not op.has(SymbolTable):
        raise op.error("was scheduled to run under the inliner, but does not define a symbol table")
    _Inliner(op, [_step(name) for name in default_pipeline], inlining_threshold).run(max(max_iterations, 1))


def _step(name: str) -> Step:
    if not (definition := find_pass(name)):
        raise UsageError(f"option 'default-pipeline' takes names of passes, but there is no pass '{name}'")
    return Step(definition, {}).settled(LATEST)


class _Inliner:
    """Counts the uses of each symbol as bodies are copied and simplified, to know when a function can go."""

    def __init__(self, root: Op, pipeline: Sequence[Step], threshold: int) -> None:
        self.root, self.pipeline, self.threshold = root, pipeline, threshold
        self.symbols = Symbols()
        self.functions: list[Op] = [function for function in root.walk(FunctionLike) if function.body.blocks]
        self.use_counts = Counter(self._uses(root))
        self.uses = {function: self._uses(function) for function in self.functions}
        self.recursive: set[Op] = set()
        self.unused: dict[Op, None] = {}
        self.copied_ops, self.copy_limit = 0, _MOST_OPS

    def run(self, rounds: int) -> None:
        groups = _callees_first(self.uses)
        if self._size_when_inlined(groups) > _MOST_OPS:
            self.copy_limit = _ALLOWANCE + 10 * len(self.root.walk())
        for group in groups:
            if len(group) > 1 or group[0] in self.uses[group[0]]:
                self.recursive.update(group)
            for function in group:
                for _ in range(rounds):
                    PassManager(verify_each=False).run(self.pipeline, function)
                    self._recount(function)
                    if self._drop_if_unused(function) or not self._inline_calls_in(function):
                        break
        for function in self.unused:
            Rewriter().erase(function)

    def _size_when_inlined(self, groups: Sequence[Sequence[Op]]) -> int:
        sizes: dict[Op, int] = {}
        for group in groups:
            sizes |= {it: len(it.walk()) + sum(sizes.get(callee, 0) for callee in self.uses[it]) for it in group}
        return sum(sizes.values())

    def _uses(self, op: Op) -> list[Op]:
        return [symbol for user in op.walk() for symbol in symbols_used_by(user, self.symbols)]

    def _recount(self, function: Op) -> None:
        self.use_counts.subtract(self.uses[function])
        self.uses[function] = self._uses(function)
        self.use_counts.update(self.uses[function])

    def _drop_if_unused(self, function: Op) -> bool:
        if not self.use_counts[function] and is_discardable(function, self.root) and function not in self.unused:
            self.unused[function] = None
            self.use_counts.subtract(self.uses[function])
        return function in self.unused

    def _inline_calls_in(self, caller: Op) -> bool:
        inlined, caller_size = [], len(caller.walk()) - 1
        for call in reversed(caller.walk(CallLike)):  # so that splitting a block moves each op just once
            callee = self.symbols.lookup(call, call.called) if call.called else None
            if not isinstance(callee, FunctionLike) or callee not in self.uses or callee in self.recursive:
                continue
            size = len(callee.body.walk())
            if self._is_small_enough(size, caller_size) and inline_call(call, callee, self.symbols):
                inlined.append(callee)
                caller_size += size - (2 if is_straight(callee.body) else 1)  # the call is gone, and a lone return
                self.copied_ops += size
                if self.copied_ops > self.copy_limit:
                    raise caller.error(f"grows too large: inlining all calls would give over {_MOST_OPS:,} ops")
        self._recount(caller)
        for callee in inlined:
            self._drop_if_unused(callee)
        return bool(inlined)

    def _is_small_enough(self, size: int, caller_size: int) -> bool:
        if self.threshold <= 0:
            return self.threshold < 0
        return size * 100 // caller_size <= self.threshold


def _callees_first(uses: Mapping[Op, Sequence[Op]]) -> list[list[Op]]:
    """The groups of functions that reach each other, each after those that it uses (Tarjan's algorithm)."""
    groups: list[list[Op]] = []
    open_functions: list[Op] = []
    earliest: dict[Op, int] = {}  # the lowest place in `open_functions` that each one reaches
    path: list[tuple[Op, int, Iterator[Op]]] = []

    def enter(function: Op) -> None:
        earliest[function] = len(open_functions)
        path.append((function, len(open_functions), iter(uses[function])))
        open_functions.append(function)

    for start in uses:
        if start not in earliest:
            enter(start)
        while path:
            function, place, callees = path[-1]
            if callee := next((used for used in callees if used in uses and used not in earliest), None):
                enter(callee)
                continue
            path.pop()
            earliest[function] = min([place, *[earliest[used] for used in uses[function] if used in uses]])
            if earliest[function] == place:
                groups.append(open_functions[place:])
                earliest.update(dict.fromkeys(groups[-1], len(uses)))
                del open_functions[place:]
    return groups
