"""The loop along k. It is a software pipeline, so that tensor cores needn't wait for memory.

While a warp multiplies one set of fragments, it loads the next. While the workgroup works on one step's tiles,
those of the next step are on their way to registers.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.dialects import gpu, scf
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.passes.convert_matmul_to_wmma.factors import Factor
from pyopt.passes.convert_matmul_to_wmma.plans import FRAGMENT, Plan
from pyopt.passes.convert_matmul_to_wmma.sums import RaggedSums, Sums
from pyopt.passes.convert_matmul_to_wmma.workgroup import STEP, Workgroup
from pyopt.rewrite.rewriter import Rewriter

Values = Sequence[Value]


class _Carried(NamedTuple):
    """What a step starts with: its first fragments, and the pieces of the tiles of the step after it."""

    sums: Values
    lhs_fragments: Values
    rhs_fragments: Values
    lhs_pieces: Values
    rhs_pieces: Values

    def flattened(self) -> list[Value]:
        return [value for values in self for value in values]

    def refilled(self, values: Values) -> "_Carried":
        rest = iter(values)
        return _Carried(*[list(itertools.islice(rest, len(old))) for old in self])


def emit_kernel(builder: Rewriter, kernel: gpu.Func, plan: Plan) -> None:
    group = Workgroup(builder, kernel, plan)
    factors = _Factors(group)
    sums = RaggedSums(group) if plan.is_ragged("m") or plan.is_ragged("n") else Sums(group)
    pieces, initial = factors.fetch(0), sums.start()
    pieces = factors.advance(pieces, 0)
    first = _Carried(initial, *factors.load(0, 0), *pieces)
    lower, upper, step = group.indices([0, plan.steps, 1])
    loop = builder.add(scf.For.build(lower, upper, step, first.flattened()))
    with builder.at(loop.body.entry, loop.terminator):
        following = _emit_step(factors, first.refilled(loop.carried), loop.induction_variable)
    builder.set_operands(loop.terminator, following.flattened())
    sums.finish(first.refilled(loop.results).sums)


def _emit_step(factors: "_Factors", carried: _Carried, step: Value) -> _Carried:
    """The last step prepares for one that never comes. That costs little, and keeps branches out of the loop."""
    sums, fragments = carried.sums, (carried.lhs_fragments, carried.rhs_fragments)
    for depth in range(FRAGMENT, factors.plan.tile["k"], FRAGMENT):
        upcoming = factors.load(step, depth)
        sums, fragments = factors.multiply(*fragments, sums), upcoming
    [next_step] = factors.group.indices([STEP + 1], step)
    if factors.plan.buffers == 1:
        factors.group.barrier()  # other warps may still be loading from the only buffer
    pieces = factors.advance((carried.lhs_pieces, carried.rhs_pieces), next_step)
    upcoming = factors.load(next_step, 0)
    return _Carried(factors.multiply(*fragments, sums), *upcoming, *pieces)


class _Factors:
    """A and B, which take each step together."""

    def __init__(self, group: Workgroup) -> None:
        self.group, self.plan = group, group.plan
        self.lhs, self.rhs = Factor(group, self.plan.product.lhs, "AOp"), Factor(group, self.plan.product.rhs, "BOp")

    def fetch(self, step: StaticOrDynamic) -> tuple[Values, Values]:
        return self.lhs.fetch(step), self.rhs.fetch(step)

    def advance(self, pieces: tuple[Values, Values], step: StaticOrDynamic) -> tuple[Values, Values]:
        """Makes the tiles of `step` ready for all warps, and gives the pieces of the step after it."""
        self.lhs.stage(pieces[0], step)
        self.rhs.stage(pieces[1], step)
        following = self.fetch(self.group.least([STEP + 1, self.plan.steps - 1], step))
        self.group.barrier()
        return following

    def load(self, step: StaticOrDynamic, depth: int) -> tuple[Values, Values]:
        return self.lhs.load(step, depth), self.rhs.load(step, depth)

    def multiply(self, lhs_fragments: Values, rhs_fragments: Values, sums: Values) -> Values:
        layouts: dict[str, Any] = {"a_transpose": self.lhs.is_transposed, "b_transpose": self.rhs.is_transposed}
        pairs = zip(itertools.product(lhs_fragments, rhs_fragments), sums, strict=True)
        return [self.group.builder.value(gpu.SubgroupMmaCompute(*pair, total, **layouts)) for pair, total in pairs]
