"""Builds nests of `scf.for`."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.dialects import scf
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic


@contextmanager
def loop_nest(
    builder: Builder, /, *ranges: tuple[StaticOrDynamic, StaticOrDynamic, StaticOrDynamic]
) -> Iterator[list[Value]]:
    """Builds a loop for each lower bound, upper bound and step, outermost first, and gives their counters.

    Inside the `with` block, the builder is in the innermost loop.
    """
    counters = []
    with builder.at(builder.block, builder.anchor):
        for limits in ranges:
            lower, upper, step = map(builder.index, limits)
            loop = builder.add(scf.For.build(lower, upper, step))
            builder.move_to(loop.body.entry, loop.terminator)
            counters.append(loop.induction_variable)
        yield counters
