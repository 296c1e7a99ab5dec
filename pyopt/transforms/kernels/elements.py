"""Builds the code that computes elements of a tensor, from the buffers that it depends on.

Elements are asked for several at a time, so that those of one tile share the loops of a reduction.
"""

from collections.abc import Callable, Sequence
from functools import partial

from pyopt.analysis.formulas import Formula
from pyopt.dialects import arith, cf, linalg
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.indices import LANE, LANES, ONE, Point, clamp, has_lanes, substitute
from pyopt.transforms.kernels.memory import Memory
from pyopt.transforms.kernels.nests import Lookup, Nest, Nests, Payload
from pyopt.transforms.kernels.rearrangements import Origin, needs_branch, origins_of

Columns = list[list[Value]]  # for each of an op's results that matter, a value for each point

_ANY_INDEX = Formula(2**62)
_LONGEST_UNROLLED = 7  # trips, such as those along the window of a convolution


def is_plain_number(type: Type) -> bool:
    """Whether arith has constants and vectors of it."""
    return isinstance(type, FloatType | IndexType) or (isinstance(type, IntegerType) and not type.signedness)


class Elements:
    """The innermost loop of a reduction takes `unrolling` steps in each trip."""

    def __init__(self, emitter: Emitter, nests: Nests, memory: Memory, unrolling: int) -> None:
        self.emitter, self.nests, self.shapes, self.memory = emitter, nests, nests.shapes, memory
        self._unrolling = unrolling

    def at(self, value: Value, points: Sequence[Point]) -> list[Value]:
        """A scalar for each point, or perhaps a vector if the point has lanes. A scalar is its own element."""
        emitter = self.emitter
        if (scalar := splat_of(constant_of(value))) and not isinstance(value.type, VectorType):
            return [emitter.constant(scalar)] * len(points)
        if not linalg.is_array(value):
            return [value] * len(points)
        if isinstance(op := value.owner, Block):
            return [self.memory.load(value, position) for (position,) in points]
        if nest := self.nests[op]:
            return self.of_nest(nest, points)[nest.results.index(value.index)]
        return self._remembered(op, points, lambda missing: [self._rearranged(op, missing)])[0]

    def of_nest(self, nest: Nest, points: Sequence[Point]) -> Columns:
        return self._remembered(nest.op, points, partial(self._reduce if nest.reduced else self._map, nest))

    def _remembered(self, op: Op, points: Sequence[Point], compute: Callable[[Sequence[Point]], Columns]) -> Columns:
        rows = {point: self.emitter.recall((op, point)) for point in points}
        if missing := [point for point, row in rows.items() if row is None]:
            for point, *row in zip(missing, *compute(missing), strict=True):
                self.emitter.remember((op, point), row)
                rows[point] = row
        return [list(column) for column in zip(*[rows[point] for point in points], strict=True)]

    # Rearrangements.

    def _rearranged(self, op: Op, points: Sequence[Point]) -> list[Value]:
        choices = [origins_of(op, point, self.shapes) for point in points]
        if any(needs_branch(origins, self.shapes) for origins in choices):
            return [self._branch(op, origins) for origins in choices]
        wanted: dict[Value | Region | None, list[Point]] = {}
        for source, point, _ in (origin for origins in choices for origin in origins):
            wanted.setdefault(source, []).append(point)
        found = {source: iter(self._take(op, source, at)) for source, at in wanted.items()}
        elements = []
        for origins in choices:
            *candidates, element = [next(found[origin.source]) for origin in origins]
            for candidate, origin in reversed(list(zip(candidates, origins, strict=False))):
                element = self.emitter.lanewise(arith.Select, self.emitter.holds(origin.conditions), candidate, element)
            elements.append(element)
        return elements

    def _branch(self, op: Op, origins: Sequence[Origin]) -> Value:
        (source, point, conditions), *others = origins
        take = partial(self._take, op, source, [point])
        if not others:
            return take()[0]
        return self.emitter.branch(self.emitter.holds(conditions), take, lambda: [self._branch(op, others)])[0]

    def _take(self, op: Op, source: Value | Region | None, points: Sequence[Point]) -> list[Value]:
        if isinstance(source, Value):
            return self.at(source, points)
        if source:
            trips = Trips(self, Payload(source, self.shapes), points, lambda it: self._indices(points, it.index))
            return trips.run(source.entry.terminator.operands)[0]
        if not is_plain_number(element := op.result.type.scalar):
            raise op.error(f"is read where it is undefined, and a kernel has no constant of '{element}' to put there")
        return [self.emitter.constant(0, element)] * len(points)

    def _indices(self, points: Sequence[Point], axis: int) -> list[Value]:
        return [self.emitter.index(point[axis]) for point in points]

    # Structured ops.

    def trips(self, nest: Nest, points: Sequence[Point], reduced: Sequence[Formula], totals: Columns) -> "Trips":
        """One trip of the reduced loops for each point. `totals` are what the earlier trips left, if there are any."""
        loops, inputs = [nest.loops_at(point, reduced) for point in points], len(nest.op.inputs)

        def argument(value: Value) -> list[Value]:
            if totals and value.index >= inputs:
                return totals[nest.results.index(value.index - inputs)]
            return self.at(nest.op.operands[value.index], [nest.point_of(value.index, at) for at in loops])

        return Trips(self, nest.payload, loops, argument)

    def _map(self, nest: Nest, points: Sequence[Point]) -> Columns:
        return self.trips(nest, points, (), []).run([nest.yielded[at] for at in nest.results])

    def _reduce(self, nest: Nest, points: Sequence[Point]) -> Columns:
        """Each element accumulates in the order of the op's loops."""
        emitter, extents, are_wide = self.emitter, nest.reduced_extents, list(map(has_lanes, points))

        def flattened(columns: Columns) -> list[Value]:
            pairs = [pair for column in columns for pair in zip(column, are_wide, strict=True)]
            return [emitter.widened(value) if is_wide else value for value, is_wide in pairs]

        def columns(totals: Sequence[Value]) -> Columns:
            return [list(totals[start : start + len(points)]) for start in range(0, len(totals), len(points))]

        def run(outer: list[Formula], totals: Sequence[Value]) -> Sequence[Value]:
            if len(outer) == len(extents):
                trips = self.trips(nest, points, outer, columns(totals))
                return flattened(trips.run([nest.yielded[at] for at in nest.results]))
            extent = extents[len(outer)]
            steps = self._steps_per_trip(extent) if len(outer) == len(extents) - 1 else 1

            def several(first: Formula, count: int, carried: Sequence[Value]) -> Sequence[Value]:
                for step in range(count):
                    carried = run([*outer, first + step], carried)
                return carried

            whole, rest = (extent, 0) if steps == 1 else (Formula(extent.constant // steps), extent.constant % steps)
            totals = emitter.loop(whole, totals, lambda trip, carried: several(trip * steps, steps, carried))
            return several(whole * steps, rest, totals)

        return columns(run([], flattened([self.at(nest.op.outputs[at], points) for at in nest.results])))

    def _steps_per_trip(self, extent: Formula) -> int:
        if extent.terms or self._unrolling == 1:
            return 1
        return max(extent.constant, 1) if extent.constant <= _LONGEST_UNROLLED else self._unrolling


class Trips:
    """A payload at several points of its loops. `argument` gives the values of one of its arguments."""

    def __init__(
        self,
        elements: Elements,
        payload: Payload,
        loops: Sequence[Sequence[Formula]],
        argument: Callable[[Value], list[Value]],
    ) -> None:
        self._elements, self._emitter = elements, elements.emitter
        self._payload, self._loops, self._argument = payload, loops, argument
        self._known: dict[Value, list[Value]] = {}

    def run(self, wanted: Sequence[Value]) -> Columns:
        for op in self._payload.assertions:
            lanes = [self._emitter.lane(it, at) for it in self._values(op.condition) for at in range(LANES)]
            for condition in dict.fromkeys(lanes):
                self._emitter.add(cf.Assert(condition, msg=op.msg, location=op.location))
        return list(map(self._values, wanted))

    def _values(self, value: Value) -> list[Value]:
        if value not in self._known:
            op = value.owner
            if value.block is not self._payload.block or constant_of(value):
                self._known[value] = self._outside(value)
            elif isinstance(op, Block):
                self._known[value] = self._argument(value)
            elif isinstance(op, linalg.Index):
                self._known[value] = [self._emitter.index(loops[op.dim]) for loops in self._loops]
            elif isinstance(op, Lookup):
                self._known[value] = self._look_up(op)
            else:
                columns = list(map(self._values, op.operands))
                rows = [self._apply(op, [column[at] for column in columns]) for at in range(len(self._loops))]
                self._known.update(zip(op.results, map(list, zip(*rows, strict=True)), strict=True))
        return self._known[value]

    def _outside(self, value: Value) -> list[Value]:
        if isinstance(op := value.owner, Op) and constant_of(value):
            value = self._emitter.shared(constant_of(value), (), op.clone)[0]
        return [value] * len(self._loops)

    def _apply(self, op: Op, operands: Sequence[Value]) -> Sequence[Value]:
        emitter, types = self._emitter, op.result_types
        if any(new.type is not old.type for new, old in zip(operands, op.operands, strict=True)):
            if not op.has(Elementwise):
                lanes = [self._apply(op, [emitter.lane(it, at) for it in operands]) for at in range(LANES)]
                return [emitter.gathered(column) for column in zip(*lanes, strict=True)]
            operands, types = list(map(emitter.widened, operands)), tuple(VectorType((LANES,), it) for it in types)
        make = partial(op.create, operands, types, op.attributes, location=op.location)
        return emitter.shared((type(op), op.attributes, types), operands, make, may_fault=not op.is_speculatable())

    def _look_up(self, op: Lookup) -> list[Value]:
        """A subscript that comes from data is kept within bounds, since a kernel goes on after an assertion fails."""
        source, emitter = op.operands[0], self._emitter
        shape, points = self._elements.shapes[source], []
        for at, loops in enumerate(self._loops):
            known = [self._payload.subscript(index, loops) for index in op.indices]
            point = [it or self._values(index)[at] for it, index in zip(known, op.indices, strict=True)]
            is_scattered = any(isinstance(it, Value) and isinstance(it.type, VectorType) for it in point)
            lanes = range(LANES) if is_scattered else [None]
            points.append([tuple(map(partial(self._subscript, lane), point, shape)) for lane in lanes])
        found = iter(self._elements.at(source, [point for lanes in points for point in lanes]))
        return [emitter.gathered([next(found) for _ in lanes]) if len(lanes) > 1 else next(found) for lanes in points]

    def _subscript(self, lane: int | None, index: Formula | Value, size: Formula) -> Formula:
        emitter = self._emitter
        if isinstance(index, Value):  # as a number without a sign, a negative index is a large one
            last = emitter.index(clamp(size - ONE, _ANY_INDEX))
            return emitter.bind(emitter.apply(arith.MinUI, emitter.lane(index, lane or 0), last), size)
        index = index if lane is None else substitute(index, {LANE: Formula(lane)})
        return clamp(index, size) if self._payload.assertions else index
