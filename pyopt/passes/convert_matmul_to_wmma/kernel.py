"""The loop along k. It is a software pipeline, so that tensor cores needn't wait for memory.

A step has a *round* for each 16 elements of k. In a round, a warp loads the fragments of the next round and
multiplies those that it has. Meanwhile threads stage the tiles of the next step, and fetch those of the one after.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.dialects import gpu, scf
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.passes.convert_matmul_to_wmma.factors import Factor
from pyopt.passes.convert_matmul_to_wmma.plans import FRAGMENT, Plan
from pyopt.passes.convert_matmul_to_wmma.sums import RaggedSums, Sums
from pyopt.passes.convert_matmul_to_wmma.workgroup import STEP, Workgroup
from pyopt.syntax.mixed import Mixed

Values = Sequence[Value]


class _Carried(NamedTuple):
    """What a step starts with: its first fragments, and the fetched pieces of the next step's tiles."""

    sums: Values
    lhs_fragments: Values
    rhs_fragments: Values
    fetched: Values

    def flattened(self) -> list[Value]:
        return [value for values in self for value in values]

    def refilled(self, values: Values) -> "_Carried":
        rest = iter(values)
        return _Carried(*[list(itertools.islice(rest, len(old))) for old in self])


def emit_kernel(builder: Builder, kernel: gpu.Func, plan: Plan) -> None:
    """The loop takes one step for each buffer, so that addresses in workgroup memory don't change."""
    group = Workgroup(builder, kernel, plan)
    pipeline = _Pipeline(group)
    sums = RaggedSums(group) if plan.is_ragged("m") or plan.is_ragged("n") else Sums(group)
    carried = pipeline.fill(sums)
    if looped := plan.steps - plan.steps % plan.buffers:
        lower, upper, stride = group.indices([0, looped, plan.buffers])
        loop = builder.add(scf.For.build(lower, upper, stride, carried.flattened()))
        carried = carried.refilled(loop.carried)
        with builder.at(loop.body.entry, loop.terminator):
            for buffer in range(plan.buffers):
                [step] = group.indices([STEP + buffer], loop.induction_variable)
                carried = pipeline.step(carried, step, buffer)
        loop.terminator.set_operands(carried.flattened())
        carried = carried.refilled(loop.results)
    if looped < plan.steps:
        carried = pipeline.step(carried, looped, buffer=0)
    sums.finish(carried.sums)


class _Pipeline:
    def __init__(self, group: Workgroup) -> None:
        self.group, self.plan = group, group.plan
        self.lhs, self.rhs = Factor(group, self.plan.product.lhs, "AOp"), Factor(group, self.plan.product.rhs, "BOp")
        self.pieces = [(factor, piece) for factor in (self.lhs, self.rhs) for piece in factor.pieces]
        self.rounds = self.plan.tile["k"] // FRAGMENT

    def fill(self, sums: Sums) -> _Carried:
        fetched, initial = [factor.fetch(piece, 0) for factor, piece in self.pieces], sums.start()
        self._refetch(fetched, range(len(fetched)), 0, self._later(0, by=1))
        self.group.barrier()
        return _Carried(initial, *self._load(0, 0), fetched)

    def step(self, carried: _Carried, step: Mixed, buffer: int) -> _Carried:
        """The last steps prepare for ones that never come. That costs little, and keeps branches out of the loop."""
        sums, fetched, fragments = carried.sums, list(carried.fetched), (carried.lhs_fragments, carried.rhs_fragments)
        next_buffer, wanted = (buffer + 1) % self.plan.buffers, self._later(step, by=2)
        for round in range(self.rounds - 1):
            upcoming = self._load(buffer, round + 1)
            self._refetch(fetched, self._due(round), next_buffer, wanted)
            sums, fragments = self._multiply(*fragments, sums), upcoming
        if next_buffer == buffer:
            self.group.barrier()  # other warps may still be loading from it
        self._refetch(fetched, self._due(self.rounds - 1), next_buffer, wanted)
        self.group.barrier()
        upcoming = self._load(next_buffer, 0)
        return _Carried(self._multiply(*fragments, sums), *upcoming, fetched)

    def _due(self, round: int) -> range:
        """The pieces to stage in a round. A burst of them would hold up the multiplications, so with two buffers
        they are spread over the rounds before the barrier.
        """
        count, last = len(self.pieces), self.rounds - 1
        if self.plan.buffers == 1 or last == 0:
            return range(count if round == last else 0)
        return range(count * round // last, min(count * (round + 1) // last, count))

    def _later(self, step: Mixed, by: int) -> Value:
        return self.group.least([STEP + by, self.plan.steps - 1], step)

    def _refetch(self, fetched: list[Value], positions: range, buffer: int, step: Value) -> None:
        """Stages some of the fetched pieces, and replaces them with those of `step`."""
        for position in positions:
            factor, piece = self.pieces[position]
            factor.stage(fetched[position], piece, buffer)
            fetched[position] = factor.fetch(piece, step)

    def _load(self, buffer: int, round: int) -> tuple[Values, Values]:
        return self.lhs.load(buffer, round * FRAGMENT), self.rhs.load(buffer, round * FRAGMENT)

    def _multiply(self, lhs_fragments: Values, rhs_fragments: Values, sums: Values) -> Values:
        layouts: dict[str, Any] = {"a_transpose": self.lhs.is_transposed, "b_transpose": self.rhs.is_transposed}
        pairs = zip(itertools.product(lhs_fragments, rhs_fragments), sums, strict=True)
        return [self.group.builder.value(gpu.SubgroupMmaCompute(*pair, total, **layouts)) for pair, total in pairs]
