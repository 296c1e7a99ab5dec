"""Reductions whose terms may be taken in any order: by the lanes of a vector, and by the invocations of a workgroup."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.analysis.formulas import Formula
from pyopt.dialects import arith, gpu
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op
from pyopt.transforms.kernels.elements import Elements
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.indices import LANE, LANES, Point, product, quotient, split
from pyopt.transforms.kernels.nests import Nest

GROUP_KINDS: dict[type[Op], str] = {
    **dict.fromkeys((arith.AddF, arith.AddI), "add"),
    **dict.fromkeys((arith.MulF, arith.MulI), "mul"),
    arith.AndI: "and",
    arith.OrI: "or",
    arith.XOrI: "xor",
    arith.MinSI: "minsi",
    arith.MinUI: "minui",
    arith.MaxSI: "maxsi",
    arith.MaxUI: "maxui",
    arith.MinNumF: "minnumf",
    arith.MaxNumF: "maxnumf",
    arith.MinimumF: "minimumf",
    arith.MaximumF: "maximumf",
}


class Team(NamedTuple):
    """The invocations that work on one row. `member` is this one's place among them, if there are several."""

    size: int
    member: Value | None
    has_lanes: bool

    def lanes_for(self, extents: Sequence[Formula]) -> int:
        return LANES if self.has_lanes and extents and extents[-1].divisor % LANES == 0 else 1

    def share(
        self,
        emitter: Emitter,
        extents: Sequence[Formula],
        inits: Sequence[Value],
        body: Callable[[Point, Sequence[Value]], Sequence[Value]],
    ) -> Sequence[Value]:
        """A loop over this invocation's share of a box. Neighbouring invocations take neighbouring points."""
        lanes = self.lanes_for(extents)
        counts = [*extents[:-1], *[quotient(last, Formula(lanes)) for last in extents[-1:]]]

        def visit(position: Formula, carried: Sequence[Value]) -> Sequence[Value]:
            point = name_digits(emitter, position, counts)
            return body((*point[:-1], point[-1] * lanes + LANE.index) if lanes > 1 else point, carried)

        return emitter.loop(product(counts), inits, visit, self.member, emitter.constant(self.size))


def name_digits(emitter: Emitter, position: Formula, counts: Sequence[Formula]) -> Point:
    """The point at a position, with a variable for each index, so that the formulas that follow stay short."""
    digits = zip(split(position, counts), counts, strict=True)
    return tuple(
        it if it == position or not it.terms else emitter.bind(emitter.index(it), count) for it, count in digits
    )


def reduce_members(emitter: Emitter, kind: type[Op], value: Value) -> Value:
    """Combines a value from each invocation of the workgroup."""
    return emitter.add(gpu.AllReduce(value, kind=GROUP_KINDS[kind], uniform=True, body=Region()))[0]


def reduce_together(elements: Elements, nest: Nest, point: Point, combiner: tuple[type[Op], Value], team: Team) -> None:
    """Computes one element of the op, where `elements` will find it. The whole team must come here."""
    emitter, (kind, term) = elements.emitter, combiner
    lanes = team.lanes_for(nest.reduced_extents)
    (start,) = elements.at(nest.op.outputs[nest.results[0]], [point])
    neutral = emitter.constant(neutral_element(kind, term.type), term.type)

    def step(reduced: Point, carried: Sequence[Value]) -> Sequence[Value]:
        ((value,),) = elements.trips(nest, [point], reduced, []).run([term])
        return [emitter.lanewise(kind, carried[0], value)]

    (total,) = team.share(emitter, nest.reduced_extents, [emitter.widened(neutral) if lanes > 1 else neutral], step)
    parts = [emitter.lane(total, lane) for lane in range(lanes)]
    while len(parts) > 1:
        parts = [emitter.apply(kind, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    if team.size > 1:
        parts = [reduce_members(emitter, kind, parts[0])]
    emitter.remember((nest.op, point), [emitter.apply(kind, start, parts[0])])
