"""Runs blocks, regions and functions in one invocation.

Everything that runs a region is a generator, so that an invocation can pause at a `Meeting` while the
grid runs the others up to it.
"""

import inspect
import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from pyopt.interpreter.elementwise import array_function
from pyopt.interpreter.faults import OutOfSteps, Poison, Unsupported
from pyopt.interpreter.meanings import Meaning, meaning_of
from pyopt.interpreter.memory.buffers import Buffer, Scope, View
from pyopt.interpreter.memory.races import Stamp, Triple
from pyopt.interpreter.output import Output
from pyopt.interpreter.values import Datum, check_width
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, VectorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Elementwise, Terminator
from pyopt.ir.types import i8

T = TypeVar("T")

_LANES_PER_STEP = 8
_DEEPEST_CALL = 200
_MOST_SHARED_BYTES = 48 * 1024  # what a kernel has if it runs without a launch
_STEPS_BETWEEN_REPORTS = 20_000


class Meeting(NamedTuple):
    """Yield one to wait until the whole workgroup or warp has. The answer lists everyone's `contribution`."""

    op: Op
    scope: Literal["workgroup", "warp"] = "workgroup"
    contribution: object = None


Running = Generator[Meeting, Any, T]
Callee = Callable[[Op, FunctionLike, Sequence[Datum], "Frame"], Running[Sequence[Datum]]]  # of a call and its arguments


class Jump(NamedTuple):
    block: Block
    arguments: Sequence[Datum] = ()


class Return(Exception):
    """Leaves the function from inside a nested region."""

    def __init__(self, values: Sequence[Datum] = ()) -> None:
        self.values = values


class _Step(NamedTuple):
    op: Op
    function: Callable[..., Any]
    style: Literal["pure", "plain", "generator"]
    result: Value | None  # if the op's class has exactly one


class _Steps(list[_Step]):
    """A block's. Arithmetic that NumPy can't do costs more on many elements."""

    def __init__(self, block: Block, machine: "Machine") -> None:
        super().__init__(_compile(op, machine) for op in block)
        slow = [op.results[0].type for op in block if op.has(Elementwise) and op.results and not array_function(op)]
        lanes = [type.element_count for type in slow if isinstance(type, ShapedType) and type.is_static]
        self.cost = len(self) + sum(count // _LANES_PER_STEP for count in lanes)


class Machine:
    """What all invocations of one run share. `on_progress` hears how many steps have been made."""

    def __init__(self, step_limit: int | None = None, on_progress: Callable[[int], None] | None = None) -> None:
        self.step_limit, self.on_progress = step_limit, on_progress
        self.symbols = Symbols()
        self.globals: dict[object, Any] = {}  # what ops keep for the whole run, such as global buffers
        self.external_calls: Callee | None = None  # answers a call to a declaration
        self.output = Output()
        self.allocations: dict[Buffer, Op] | None = None  # those on the heap, if someone looks for leaks
        self.trusts_parallel = (
            False  # whether a structured op is undefined if overlap makes its points depend on each other
        )
        self.spoils_writable = False  # whether a buffer turns to poison once a tensor is allowed to overwrite it
        self.cluster_size: Triple = (1, 1, 1)  # of the launch that runs, like the bytes that it asks for
        self.dynamic_shared_bytes = _MOST_SHARED_BYTES
        self.steps = self.launches = self._next_report = 0
        self._compiled: dict[Block, _Steps] = {}

    def spend(self, op: Op, steps: int) -> None:
        """Counts work. A step is about what one scalar op costs."""
        self.steps += steps
        if self.steps >= self._next_report:
            if self.step_limit is not None and self.steps > self.step_limit:
                raise OutOfSteps(op, f"was still running after the limit of {self.step_limit} steps")
            self._next_report = min(self.steps + _STEPS_BETWEEN_REPORTS, self.step_limit or 1 << 62)
            if self.on_progress:
                self.on_progress(self.steps)

    def note_allocation(self, op: Op, buffer: Buffer) -> None:
        if self.allocations is not None:
            self.allocations[buffer] = op

    def again(self, step_limit: int) -> "Machine":
        """One for another run of the same IR. It keeps nothing but the compiled blocks and the settings."""
        machine = Machine(step_limit)
        machine._compiled, machine.symbols = self._compiled, self.symbols
        machine.spoils_writable = self.spoils_writable
        return machine

    def workgroups_to_run(self, workgroups: Triple, size: Triple) -> Iterable[int]:
        """The ranks of all of them, x fastest. A machine that only samples a grid gives fewer."""
        return range(math.prod(max(extent, 0) for extent in workgroups))

    def meaning_of(self, op: Op) -> Meaning | None:
        """A machine that drives a device has meanings of its own for some ops."""
        return meaning_of(op)

    def compile(self, block: Block) -> _Steps:
        if block not in self._compiled:
            self._compiled[block] = _Steps(block, self)
        return self._compiled[block]


def _compile(op: Op, machine: Machine) -> _Step:
    """An op without a meaning stops the run only if it is reached."""
    results = op.declaration.results
    result = op.results[0] if len(results) == 1 and results[0].arity == "one" else None
    try:
        for type in op.operand_types + op.result_types:
            if isinstance(type, VectorType) and type.is_scalable:
                raise Unsupported(op, "has scalable vectors, which the interpreter doesn't run")
            check_width(op, type)
        if meaning := machine.meaning_of(op):
            if meaning.is_pure:
                return _Step(op, meaning.function(op), "pure", result)
            is_generator = inspect.isgeneratorfunction(meaning.function)
            return _Step(op, meaning.function, "generator" if is_generator else "plain", result)
        if op.has(Terminator) and not (op.successors or op.regions):
            return _Step(op, lambda *operands: operands, "pure", None)
        raise Unsupported(op, "has no meaning yet")
    except Unsupported as error:
        return _Step(op, _raising(error), "plain", result)


def _raising(error: Exception) -> Callable[..., None]:
    def fail(*_: object) -> None:
        raise error

    return fail


class Invocation:
    """One thread of a grid. Outside a grid there is just one, with no `stamp`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.local_id: Triple = (0, 0, 0)
        self.workgroup_id: Triple = (0, 0, 0)
        self.workgroup_size: Triple = (1, 1, 1)
        self.workgroup_count: Triple = (1, 1, 1)
        self.rank = 0  # in its workgroup, x fastest
        self.stamp: Stamp | None = None
        self.workgroup_memory: dict[tuple[object, int], Any] = {}
        self._visits: Counter[object] = Counter()

    def cluster_numbers(self) -> tuple[Triple, Triple, Triple, Triple]:
        """The id of the cluster, the number of clusters, the id of the workgroup in its cluster, and their number."""
        size = self.machine.cluster_size
        id, within = zip(*map(divmod, self.workgroup_id, size), strict=True)
        return (
            id,
            tuple(count // extent for count, extent in zip(self.workgroup_count, size, strict=True)),
            within,
            size,
        )

    def dynamic_shared_memory(self, op: Op) -> View:
        return self.shared("dynamic", lambda: View.allocate(op, (self.machine.dynamic_shared_bytes,), i8, None))

    def shared(self, key: object, make: Callable[[], T], each_time: bool = False) -> T:
        """What the first invocation of the workgroup made for `key`; with `each_time`, on the same visit."""
        self._visits[key] += each_time
        slot = key, self._visits[key]
        if slot not in self.workgroup_memory:
            self.workgroup_memory[slot] = make()
        made: T = self.workgroup_memory[slot]
        return made


class Frame:
    """The values of one call."""

    def __init__(self, invocation: Invocation, depth: int = 0) -> None:
        self.invocation, self.machine, self.depth = invocation, invocation.machine, depth
        self.values: dict[Value, Datum] = {}
        self.scope = Scope()  # of the buffers that go on the stack now
        self.op: Op  # the one that runs, where that is not a pure one

    @property
    def stamp(self) -> Stamp | None:
        return self.invocation.stamp

    def __getitem__(self, value: Value) -> Datum:
        return self.values[value]

    def all(self, values: Iterable[Value]) -> list[Datum]:
        return [self.values[value] for value in values]

    def defined(self, value: Value) -> Datum:
        """A value that the running op can't do without, such as a condition or a buffer."""
        datum = self.values[value]
        if isinstance(datum, Poison):
            raise datum.reaching(self.op)
        return datum

    def integer(self, value: Value | int) -> int:
        return value if isinstance(value, int) else int(self.defined(value))

    def integers(self, values: Iterable[Value | int]) -> list[int]:
        return list(map(self.integer, values))

    def view(self, value: Value) -> View:
        view = self.defined(value)
        if not isinstance(view, View):
            raise Unsupported(self.op, "gets a memref that the interpreter holds as something else")
        return view

    def run(self, region: Region, arguments: Sequence[Datum] = ()) -> Running[Sequence[Datum]]:
        """Gives the operands of the terminator that leaves the region."""
        values, machine = self.values, self.machine
        outcome: Any = Jump(region.entry, arguments)
        while type(outcome) is Jump:
            values.update(zip(outcome.block.arguments, outcome.arguments, strict=True))
            steps, outcome = machine.compile(outcome.block), None
            if steps:
                machine.spend(steps[-1].op, steps.cost)
            for op, function, style, result in steps:
                if style == "pure":
                    outcome = function(*[values[operand] for operand in op.operands])
                else:
                    self.op = op
                    outcome = function(op, self) if style == "plain" else (yield from function(op, self))
                if result:
                    values[result] = outcome
                elif op.results:
                    values.update(zip(op.results, outcome, strict=True))
        return outcome or ()

    def call(self, caller: Op, body: Region, arguments: Sequence[Datum]) -> Running[Sequence[Datum]]:
        """Runs a function's body in a frame of its own."""
        if not body.blocks:
            raise Unsupported(caller, "calls a function that has no body")
        if self.depth >= _DEEPEST_CALL:
            raise OutOfSteps(caller, f"nests calls more than {_DEEPEST_CALL} deep")
        callee = Frame(self.invocation, self.depth + 1)
        try:
            return (yield from callee.run(body, arguments))
        except Return as early:
            return early.values
        finally:
            callee.scope.has_ended = True
