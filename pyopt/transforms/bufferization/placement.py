"""Follows the buffers of a function forward, to tell where else each could be allocated."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.cycles import Cycles
from pyopt.analysis.views import is_buffer
from pyopt.dialects import bufferization
from pyopt.ir.dominance import Dominance
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import Terminator


class Placement:
    """An *alias* of a buffer is a memref that may refer to it, itself included."""

    def __init__(self, function: Op) -> None:
        self.dominance, self._cycles = Dominance(), cache(Cycles)
        self._bounds = Bounds()
        memrefs = [value for region in function.regions for value in self._values_in(region) if is_buffer(value)]
        self._sources: dict[Value, list[Value]] = defaultdict(list)
        for value in memrefs:
            for user in dict.fromkeys(value.users):
                for alias in _made_from(value, user):
                    self._sources[alias].append(value)
        self._first, self._last = self._spread(memrefs), self._spread(reversed(memrefs))
        self._returned = self._spread(value for value in memrefs if any(map(_leaves_function, value.users)))
        self._pinned = self._spread(value for value in memrefs if any(_pins(user, value) for user in value.users))

    def outermost_aliases(self, buffer: Value) -> tuple[Value, Value]:
        """A region that holds these two holds all aliases, and a block that dominates them dominates all."""
        return self._first[buffer], self._last[buffer]

    def is_returned(self, buffer: Value) -> bool:
        return buffer in self._returned

    def is_pinned(self, buffer: Value) -> bool:
        """Whether it is freed, stored in memory, or passed where it can't be followed."""
        return buffer in self._pinned

    def may_run_early(self, allocation: Op) -> bool:
        """A condition or an empty loop may be all that keeps a negative size from being allocated."""
        return all(self._bounds[size].range.least >= 0 for size in allocation.operands)

    def is_on_cycle(self, block: Block) -> bool:
        return self._cycles(block.region).around(block) is not None

    def _values_in(self, region: Region) -> Iterator[Value]:
        """In an order that keeps together what a region holds, and what a block dominates."""
        for block in self.dominance.tree(region).preorder(region.blocks) if len(region.blocks) > 1 else region.blocks:
            yield from block.arguments
            for op in block:
                for nested in op.regions:
                    yield from self._values_in(nested)
                yield from op.results

    def _spread(self, aliases: Iterable[Value]) -> dict[Value, Value]:
        """For each memref that has one of these aliases, the first of them."""
        found: dict[Value, Value] = {}
        for alias in aliases:
            pending = [alias]
            while pending:
                if (value := pending.pop()) not in found:
                    found[value] = alias
                    pending += self._sources.get(value, ())
        return found


def _leaves_function(op: Op) -> bool:
    return op.has(Terminator) and not op.successors and isinstance(op.parent_op, FunctionLike)


def _pins(op: Op, alias: Value) -> bool:
    if op.has(Terminator) and not (op.successors or isinstance(op.parent_op, RegionBranch | FunctionLike)):
        return True
    return isinstance(op, bufferization.Dealloc) or any(
        (effect == "free" and value is alias) or (effect == "write" and value and value.type.scalar is alias.type)
        for effect, value in op.effects() or ()
    )


def _made_from(alias: Value, op: Op) -> Iterator[Value]:
    for position, target in enumerate(op.successors):
        passed = op.forwarded(position) or ()
        yield from (argument for argument, value in zip(target.arguments, passed, strict=False) if value is alias)
    host = op.parent_op if op.has(Terminator) else op
    if isinstance(host, RegionBranch):
        for edge in host.region_edges():
            pairs = zip(edge.inputs, edge.passed, strict=True) if edge.origin is op else ()
            yield from (receiver for receiver, value in pairs if value is alias)
    elif op.results:
        effects = op.effects() or ()
        yield from (result for result in op.results if is_buffer(result) and ("allocate", result) not in effects)
