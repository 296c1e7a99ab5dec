"""The interfaces of loops."""

from collections.abc import Sequence
from typing import ClassVar

from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.regions import RegionBranch, RegionEdge, exits


class LoopLike(InliningHost):
    """An op that runs its regions any number of times, perhaps never. They see the values from in front of it."""

    is_parallel: ClassVar[bool] = False  # whether its trips may run in any order, or at once

    @property
    def induction_variables(self) -> Sequence[Value]:
        """The arguments of the body that count the trips."""
        return ()

    def is_speculatable(self) -> bool:
        """A loop may be started early only if it is known to end."""
        return False


class CarryingLoop(LoopLike, RegionBranch):
    """A loop with one region, whose trips run in order and each pass values to the next.

    It has a result for each such value. As many of its last operands start them, and as many of the body's last
    arguments receive them. The arguments before those are the induction variables.
    """

    @property
    def induction_variables(self) -> Sequence[Value]:
        arguments = self.regions[0].arguments
        return arguments[: len(arguments) - len(self.results)]

    @property
    def carried(self) -> Sequence[Value]:
        arguments = self.regions[0].arguments
        return arguments[len(arguments) - len(self.results) :]

    def region_edges(self) -> list[RegionEdge]:
        body, carried = self.regions[0], self.carried
        return [
            edge
            for origin in (self, *exits(body))
            for edge in (RegionEdge(origin, body, carried), RegionEdge(origin, None, self.results))
        ]
