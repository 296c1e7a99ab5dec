"""Replaces the ops of a kernel by code for a grid of invocations."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pyopt.analysis.formulas import Formula, minimum
from pyopt.analysis.views import underlying_buffers
from pyopt.dialects import bufferization, gpu, linalg, memref, tensor
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects, is_dead
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, VectorType
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.kernels.elements import Columns, Elements, is_plain_number
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.indices import (
    LANE,
    LANES,
    ZERO,
    Point,
    Variable,
    estimate,
    product,
    quotient,
    rounded_up,
    substitute,
    times,
)
from pyopt.transforms.kernels.memory import Memory, place_of
from pyopt.transforms.kernels.nests import Nest, Nests
from pyopt.transforms.kernels.rearrangements import is_rearrangement
from pyopt.transforms.kernels.reductions import Team, name_digits, reduce_together
from pyopt.transforms.kernels.schedules import Hardware, Rows, Tiles, schedule
from pyopt.transforms.kernels.searches import search_together
from pyopt.transforms.kernels.traces import Trace
from pyopt.transforms.linalg_loops import lower_to_loops, writes_apart

MOST_WORKGROUPS = 65_535  # what Vulkan promises along an axis


class Grid(NamedTuple):
    """Along x. The number of workgroups is a formula of the kernel's scalars."""

    workgroups: Formula
    size: int


def work_of(kernel: gpu.Func) -> list[Op]:
    """The op on memrefs that is all that a kernel does, or the ops that write its tensors to buffers. Else nothing."""
    ops = kernel.body.entry.ops[:-1]
    work = [op for op in ops if not op.results]
    if len(kernel.body.blocks) > 1 or not all(_only_prepares(op) for op in ops if op.results):
        return []
    if all(isinstance(op, bufferization.MaterializeInDestination) for op in work):
        targets = [op.operands[1] for op in work]  # which must be buffers of their own, and of one shape
        are_apart = all(it.owner is it.block and it.sole_user for it in targets)
        return work if are_apart and len({linalg.shape_of(it) for it in targets}) == 1 else []
    return work if len(work) == 1 and isinstance(work[0], Tileable) else []


def _only_prepares(op: Op) -> bool:
    """Whether it gives a tensor, a view, or a scalar that every invocation may compute for itself."""
    if any(map(linalg.is_array, op.results)):
        return is_rearrangement(op) or isinstance(op, linalg.Structured) or has_no_effects(op)
    return has_no_effects(op) and not op.regions and not any(map(linalg.is_array, op.operands))


def generate(kernel: gpu.Func, work: Sequence[Op], hardware: Hardware, keeps_order: bool) -> Grid:
    """`work` is the `work_of` the kernel, whose buffers have since been given one axis each."""
    old, nests = kernel.body.entry.ops[:-1], Nests()
    emitter = Emitter(Builder(kernel.body.entry, kernel.body.entry.terminator, kernel.location))
    if isinstance(work[0], Tileable) and not nests[work[0]]:
        grid = _emit_points(emitter, work[0], nests, hardware)
    else:
        grid = _Generator(emitter, work, old, nests, hardware, keeps_order).emit()
    for op in reversed(old):
        if op in work or any(map(linalg.is_array, op.results)):
            Rewriter(op).erase(op)
    return grid


def _for_each(
    emitter: Emitter, counts: Sequence[Formula], hardware: Hardware, body: Callable[[Point], None], team: int = 1
) -> Grid:
    """Runs `body` at each point of a box: in one invocation, or with a `team` in one workgroup."""
    total = product(counts)
    size = team if team > 1 else hardware.workgroup_size(estimate(*counts))
    per_group = 1 if team > 1 else size
    groups = rounded_up(total, per_group)
    first = (
        emitter.bind(emitter.apply(gpu.BlockId, dimension="x"), minimum(groups, Formula(MOST_WORKGROUPS))) * per_group
    )
    if team == 1:
        first += emitter.bind(emitter.apply(gpu.ThreadId, dimension="x"), Formula(size))

    def visit(position: Formula, _: Sequence[Value] = ()) -> Sequence[Value]:
        body(name_digits(emitter, position, counts))
        return ()

    if total.terms or groups.constant > MOST_WORKGROUPS:
        launched = emitter.bind(emitter.apply(gpu.GridDim, dimension="x"), Formula(MOST_WORKGROUPS + 1))
        emitter.loop(total, (), visit, emitter.index(first), emitter.index(launched * per_group))
    elif total.constant % per_group:
        emitter.branch(emitter.holds([total - 1 - first]), lambda: visit(emitter.bind(emitter.index(first), total)))
    elif total.constant:
        visit(emitter.bind(emitter.index(first), total))
    return Grid(minimum(groups, Formula(MOST_WORKGROUPS)), size)


class _Generator:
    def __init__(
        self,
        emitter: Emitter,
        work: Sequence[Op],
        ops: Sequence[Op],
        nests: Nests,
        hardware: Hardware,
        keeps_order: bool,
    ) -> None:
        self.emitter, self.hardware, self.keeps_order = emitter, hardware, keeps_order
        self.nest: Nest | None = nests[work[0]]  # if the kernel is one op on memrefs
        self.values = [] if self.nest else [op.operands[0] for op in work]
        self.targets = list(self.nest.op.outputs) if self.nest else [op.operands[1] for op in work]
        self.trace = self._trace(ops, nests)
        types = {it.type for op in ops for inner in op.walk() for it in inner.results + inner.operands}
        self.plan = schedule(self.trace, hardware, all(map(_fits_lanes, types)), keeps_order)
        self.memory = Memory(
            emitter, nests.shapes, {it for target in self.targets for it in underlying_buffers(target)}
        )
        self.elements = Elements(
            emitter, nests, self.memory, self.plan.unrolling if isinstance(self.plan, Tiles) else 1
        )

    def _trace(self, ops: Sequence[Op], nests: Nests) -> Trace:
        trace = Trace(nests.shapes[self.targets[0]], nests)
        for value in self.values:
            trace.note(value, trace.root)
        for op in reversed(ops):
            is_root = self.nest is not None and op is self.nest.op
            if not (accesses := [trace.root] if is_root else trace.accesses_to(op)):
                continue
            if (nest := nests[op]) and nest.reduced:
                trace.admit(nest, accesses)
            if nest or is_rearrangement(op):
                trace.follow(op, accesses if is_root else trace.accesses_to(op))
            elif op.operands:
                raise op.error("can't be part of a kernel")
        return trace

    def emit(self) -> Grid:
        return self._emit_tiles(self.plan) if isinstance(self.plan, Tiles) else self._emit_rows(self.plan)

    def _compute(self, points: Sequence[Point]) -> Columns:
        if self.nest:
            return self.elements.of_nest(self.nest, points)
        return [self.elements.at(value, points) for value in self.values]

    def _point(self, digits: Mapping[Variable, Formula], point: Point | None = None) -> Point:
        return tuple(substitute(index, digits) for index in (self.trace.point if point is None else point))

    def _emit_tiles(self, plan: Tiles) -> Grid:
        digits = self.trace.digits
        steps = [plan.steps.get(digit, 1) for digit in digits]

        def along(digit: Variable, step: int, tile: Formula) -> list[tuple[Formula, Formula]]:
            """Each index, and how far it is from the end. Past the end, the last element is computed again."""
            has_lanes = digit is plan.lane_digit
            indices = [tile * step + at + LANE.index * has_lanes for at in range(0, step, LANES if has_lanes else 1)]
            if digit.extent.divisor % step == 0:
                return [(index, ZERO) for index in indices]
            return [(minimum(index, digit.extent - 1), digit.extent - 1 - index) for index in indices]

        def emit_tile(tile: Point) -> None:
            places = list(itertools.product(*map(along, digits, steps, tile)))
            points = [self._point({digit: at for digit, (at, _) in zip(digits, it, strict=True)}) for it in places]
            for target, column in zip(self.targets, self._compute(points), strict=True):
                for value, point, place in zip(column, points, places, strict=True):
                    self.memory.store(value, target, point, [margin for _, margin in place])

        counts = [rounded_up(digit.extent, step) for digit, step in zip(digits, steps, strict=True)]
        return _for_each(self.emitter, counts, self.hardware, emit_tile)

    def _emit_rows(self, plan: Rows) -> Grid:
        emitter, rows = self.emitter, self.trace.rows or []
        columns = [digit for digit in self.trace.digits if digit not in rows]
        member = emitter.apply(gpu.ThreadId, dimension="x") if plan.team_size > 1 else None
        team = Team(plan.team_size, member, plan.has_lanes)

        def emit_row(row: Point) -> None:
            known = dict(zip(rows, row, strict=True))
            for nest, point in reversed(self.trace.reductions.items()):
                emitter.location, combiner = nest.op.location, nest.combiner(self.keeps_order)
                if combiner and team.size * team.lanes_for(nest.reduced_extents) > 1:
                    reduce_together(self.elements, nest, self._point(known, point), combiner, team)
                elif nest.search and member:
                    search_together(self.elements, nest, self._point(known, point), nest.search, team)
                else:
                    self.elements.of_nest(nest, [self._point(known, point)])
            if member and self.nest:  # the others have read the element that one is about to write
                emitter.add(gpu.Barrier())

            def emit_element(column: Point, _: Sequence[Value]) -> Sequence[Value]:
                point = self._point(known | dict(zip(columns, column, strict=True)))
                for target, (value,) in zip(self.targets, self._compute([point]), strict=True):
                    self.memory.store(value, target, point)
                return ()

            team.share(emitter, [digit.extent for digit in columns], (), emit_element)

        return _for_each(emitter, [digit.extent for digit in rows], self.hardware, emit_row, team.size)


def _fits_lanes(type: Type) -> bool:
    is_array = isinstance(type, ShapedType) and not isinstance(type, VectorType)
    return is_plain_number(type.element if isinstance(type, ShapedType) and is_array else type)


def _emit_points(emitter: Emitter, op: Tileable, nests: Nests, hardware: Hardware) -> Grid:
    """For an op such as a sort or a scatter. Its independent loops are shared out, and the others run in order."""
    shapes, ranges = nests.shapes, op.loop_ranges(Rewriter(op))
    uppers, steps = shapes.sizes([it.upper for it in ranges]), shapes.sizes([it.step for it in ranges])
    counts = [quotient(upper + step - 1, step) for upper, step in zip(uppers, steps, strict=True)]
    shared = [loop for loop in range(len(ranges)) if writes_apart(op, loop)]

    def run(trips: dict[int, Formula]) -> Sequence[Value]:
        if (loop := next((it for it in range(len(ranges)) if it not in trips), None)) is not None:
            return emitter.loop(counts[loop], (), lambda trip, _: run(trips | {loop: trip}))
        op.emit_point(emitter.builder, [emitter.index(times(trips[loop], steps[loop])) for loop in sorted(trips)])
        return ()

    def emit_share(point: Point) -> None:
        run(dict(zip(shared, point, strict=True)))

    block, emitter.location = op.block, op.location
    grid = _for_each(emitter, [counts[loop] for loop in shared], hardware, emit_share)
    new = block.ops[block.ops.index(op) + 1 :]
    for nested in [it for outer in new for it in outer.walk(linalg.Structured)]:
        lower_to_loops(nested, parallel=False)
    made = [it for outer in block.ops[block.ops.index(op) + 1 :] for it in outer.walk()]
    for inner in made:
        _go_past_views(inner, nests)
    for inner in reversed(made):
        if inner.parent and any(map(linalg.is_array, inner.results)) and is_dead(inner):
            Rewriter(inner).erase(inner)
    return grid


def _go_past_views(op: Op, nests: Nests) -> None:
    shapes, rewriter = nests.shapes, Rewriter(op)
    if isinstance(op, memref.Dim | tensor.Dim) and (size := shapes.size_asked_by(op)):
        rewriter.replace(op, Emitter(rewriter).index(size))
    elif isinstance(op, memref.Load | memref.Store | tensor.Extract):
        view = op.tensor if isinstance(op, tensor.Extract) else op.memref
        buffer, position = place_of(view, tuple(map(shapes.number, op.indices)), shapes)
        at = [Emitter(rewriter).index(position)]
        rewriter.replace(
            op, memref.Store(op.value, buffer, at) if isinstance(op, memref.Store) else memref.Load(buffer, at)
        )
