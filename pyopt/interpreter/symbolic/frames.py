"""Encodes blocks, regions and functions.

Both sides of a branch are encoded, each under the condition on which it is reached, and their values are merged. So
there is one run for all inputs. Whatever is undefined, or is written to memory, is recorded with that condition.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from pyopt.analysis.cycles import Cycles
from pyopt.dialects import llvm
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.meanings import meaning_of
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, first_that_holds, lifted, merged, poison_value, shape_of
from pyopt.interpreter.symbolic.table import NoEncoding, encoding_of
from pyopt.interpreter.symbolic.terms import (
    FALSE,
    TRUE,
    Bits,
    Condition,
    Fact,
    all_of,
    any_of,
    folded,
    index_constant,
    is_constant,
    is_set,
    negated,
)
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Terminator

if TYPE_CHECKING:
    from pyopt.interpreter.symbolic.memory import Access, Buffer

# Gives what an op of arith or math computes in place of the exact result. It gets the op, its operands and that result.
Deviation = Callable[[Op, Sequence[Bits], Bits], Bits]

_MOST_STEPS = 20_000  # each about one term
_MOST_TRIPS, _MOST_OPEN_TRIPS = 256, 8
_DEEPEST_CALL = 16


class Jump(NamedTuple):
    """Without a block, it leaves the region."""

    block: Block | None
    arguments: Sequence[Symbolic] = ()
    condition: Condition = TRUE


class Gap(NamedTuple):
    """On inputs that meet the condition, the terms don't say what the function does."""

    condition: Condition
    reason: str


class Run:
    """What is known of one version of a function, besides its results."""

    def __init__(self, is_original: bool = True, deviate: Deviation | None = None) -> None:
        self.is_original, self.deviate = is_original, deviate
        self.symbols = Symbols()
        self.undefined: list[Condition] = []
        self.gaps: list[Gap] = []
        self.facts: list[Fact] = []
        self.accesses: list[Access] = []
        self.allocated: dict[Buffer, Condition] = {}  # on the heap
        self.freed: dict[Buffer, Condition] = {}
        self._steps = 0

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise NoEncoding(f"takes the encoding past its limit of {_MOST_STEPS} steps")


class Frame:
    """The values of one call."""

    def __init__(self, run: Run, op: Op, reach: Condition = TRUE, depth: int = 0) -> None:
        self.run, self.op, self.depth = run, op, depth
        self.values: dict[Value, Symbolic] = {}
        self.stack: list[Buffer] = []
        self._reach = reach
        self._returns: list[tuple[Condition, Symbolic]] = []  # from inside nested regions

    def __getitem__(self, value: Value) -> Symbolic:
        return self.values[value]

    def all(self, values: Iterable[Value]) -> list[Symbolic]:
        return [self.values[value] for value in values]

    # What holds where the op is.

    @property
    def reach(self) -> Condition:
        return all_of(self._reach, *(negated(condition) for condition, _ in self._returns))

    @contextmanager
    def under(self, condition: Condition) -> Iterator[None]:
        outer, self._reach = self._reach, all_of(self._reach, condition)
        yield
        self._reach = outer

    def undefined_if(self, condition: Condition) -> None:
        if condition is not FALSE:
            self.run.undefined.append(all_of(self.reach, condition))

    def unknown_if(self, op: Op, condition: Condition, reason: str) -> None:
        """No proof stands unless the solver shows that this never happens."""
        if condition is not FALSE:
            is_defined = negated(any_of(*self.run.undefined))
            self.run.gaps.append(Gap(all_of(self.reach, condition, is_defined), f"'{op.written_name}' op {reason}"))

    # Values that the op can't do without.

    def defined(self, lane: Lane) -> Bits:
        self.undefined_if(lane.poison)
        return lane.bits

    def holds(self, value: Value) -> Condition:
        return is_set(self.defined(self[value]))

    def integers(self, values: Iterable[Value | int]) -> list[Bits]:
        return [index_constant(it) if isinstance(it, int) else self.defined(self[it]) for it in values]

    def sizes(self, values: Iterable[Value | int]) -> list[int]:
        sizes = self.integers(values)
        if not all(is_constant(size) and size.as_signed_long() >= 0 for size in sizes):
            raise NoEncoding("has a size that is not fixed")
        return [size.as_long() for size in sizes]

    # Control flow.

    def region(self, region: Region, arguments: Sequence[Symbolic] = ()) -> Sequence[Symbolic]:
        """Gives the operands of the terminator that leaves the region."""
        op = self.op
        if exits := self._exits(region, arguments) if region.blocks else []:
            results: Sequence[Symbolic] = first_that_holds(exits)
            return results
        return [poison_value(op, type) for type in op.result_types]

    def branches(self, cases: Sequence[tuple[Condition, Region]]) -> Sequence[Symbolic]:
        """Gives the results of the one region whose condition holds."""
        outcomes = []
        for condition, region in cases:
            if condition is not FALSE:
                with self.under(condition):
                    outcomes.append((condition, tuple(self.region(region))))
        results: Sequence[Symbolic] = first_that_holds(outcomes)
        return results

    def leave(self, values: Sequence[Symbolic]) -> None:
        self._returns.append((self.reach, tuple(values)))

    def call(self, function: FunctionLike, arguments: Sequence[Symbolic]) -> Sequence[Symbolic]:
        if not function.body.blocks:
            raise NoEncoding("calls a function that has no body")
        if self.depth >= _DEEPEST_CALL:
            raise NoEncoding(f"nests calls more than {_DEEPEST_CALL} deep")
        if len(arguments) != len(function.body.arguments):
            raise NoEncoding("has buffers of its own, which have no encoding")
        if isinstance(function, llvm.Func) and any("fp_math" in key for key, _ in function.attributes.entries):
            raise NoEncoding("has a mode of floats, which has no encoding")
        callee = Frame(self.run, function, self.reach, self.depth + 1)
        exits = callee._exits(function.body, arguments)
        self.run.freed.update(dict.fromkeys(callee.stack, TRUE))
        nothing = [] if exits or callee._returns else [poison_value(function, it) for it in function.signature.results]
        results: Sequence[Symbolic] = first_that_holds([*callee._returns, *exits] or [(TRUE, nothing)])
        return results

    def _exits(self, region: Region, arguments: Sequence[Symbolic]) -> list[tuple[Condition, Symbolic]]:
        """Takes the blocks in an order that finishes a cycle before what follows it."""
        position = Cycles(region).position if len(region.blocks) > 1 else {region.entry: 0}
        waiting: dict[Block | None, list[tuple[Condition, Symbolic]]] = {region.entry: [(TRUE, tuple(arguments))]}
        visits: dict[Block, Trips] = {}
        last_reach: dict[Block, Condition] = {}
        op = self.op
        while block := min(filter(None, waiting), key=position.__getitem__, default=None):
            edges = waiting.pop(block)
            reach = any_of(*(condition for condition, _ in edges))
            reach = folded(reach) if len(edges) > 1 else reach
            is_certain = block not in last_reach or reach.eq(last_reach[block])
            last_reach[block] = reach
            with self.under(reach):
                if not visits.setdefault(block, Trips(block.last or op, self)).allow(TRUE, is_certain):
                    continue
                keeps = negated(reach) if waiting else FALSE  # a path that has left a cycle keeps its values
                for jump in self._block(block, first_that_holds(edges), keeps):
                    if (condition := all_of(reach, jump.condition)) is not FALSE:
                        waiting.setdefault(jump.block, []).append((condition, tuple(jump.arguments)))
        self.op = op
        return waiting.get(None, [])

    def _block(self, block: Block, arguments: Sequence[Symbolic], keeps: Condition) -> Sequence[Jump]:
        self._bind(block.arguments, arguments, keeps)
        for op in block:
            self.op = op
            try:
                outcome = self._encode(op)
                if op.has(Terminator):
                    jumps: Sequence[Jump] = outcome
                    return jumps
                is_single = [field.arity for field in op.declaration.results] == ["one"]
                self._bind(op.results, [outcome] if is_single else outcome or (), keeps)
            except NoEncoding as reason:
                raise Unsupported(op, str(reason)) from None
        return [Jump(None)]

    def _bind(self, values: Sequence[Value], given: Sequence[Symbolic], keeps: Condition) -> None:
        for value, new in zip(values, given, strict=True):
            self.values[value] = merged(keeps, self.values[value], new) if value in self.values else new

    def _encode(self, op: Op) -> Symbolic:
        self.run.spend()
        for type in op.result_types:
            if isinstance(type, VectorType):
                shape_of(type)
        if function := encoding_of(op):
            return function(op, self)
        if op.has(Terminator) and not (op.successors or op.regions or meaning_of(op)):
            return [Jump(None, self.all(op.operands))]
        raise NoEncoding("has no encoding")


class Trips:
    """Counts the trips of a loop that is being unrolled. Far fewer may depend on the inputs than be certain."""

    def __init__(self, op: Op, frame: Frame) -> None:
        self._op, self._frame = op, frame
        self._all = self._open = 0

    def allow(self, goes_on: Condition, is_certain: bool = True) -> bool:
        """Whether to encode another trip. Past the limit, the solver has to show that there is none."""
        if goes_on is FALSE:
            return False
        self._open += goes_on is not TRUE or not is_certain
        self._all += 1
        if self._open <= _MOST_OPEN_TRIPS and self._all <= _MOST_TRIPS:
            return True
        self._frame.unknown_if(self._op, goes_on, f"may make more than {self._all - 1} trips")
        return False


def as_its_meaning(op: Op, frame: Frame) -> Symbolic:
    """The encoding of a constant, or of an op that only moves lanes: its meaning works on any object."""
    meaning = meaning_of(op)
    assert meaning and meaning.is_pure
    outcome = meaning.function(op)(*frame.all(op.operands))
    if [field.arity for field in op.declaration.results] == ["one"]:
        return lifted(op, outcome, op.result.type)
    return [lifted(op, *pair) for pair in zip(outcome, op.result_types, strict=True)]
