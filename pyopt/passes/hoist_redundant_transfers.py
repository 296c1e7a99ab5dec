"""Keeps what a loop reads and writes back in every trip in a carried value, and not in memory.

    scf.for %k = %c0 to %c32 step %c1 {
      %old = vector.transfer_read %sums[%c0], %zero : memref<4xf32>, vector<4xf32>
      %new = arith.addf %old, %term : vector<4xf32>
      vector.transfer_write %new, %sums[%c0] : vector<4xf32>, memref<4xf32>
    }

becomes

    %first = vector.transfer_read %sums[%c0], %zero : memref<4xf32>, vector<4xf32>
    %last = scf.for %k = %c0 to %c32 step %c1 iter_args(%old = %first) -> (vector<4xf32>) {
      %new = arith.addf %old, %term : vector<4xf32>
      scf.yield %new : vector<4xf32>
    }
    vector.transfer_write %last, %sums[%c0] : vector<4xf32>, memref<4xf32>

It does the same for a `memref.load` and a `memref.store`. The place must be computed outside the loop, so run
`--loop-invariant-code-motion` first. The loop must be known to run, and nothing else in it may touch those
elements. Different arguments are taken not to overlap.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import memref, scf, vector
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value, types_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, Pure
from pyopt.rewrite.passes import FUNCTIONS, define_pass
from pyopt.transforms.buffers import may_overlap
from pyopt.transforms.ranges import range_of
from pyopt.transforms.transfers import is_plain


class _Place(NamedTuple):
    """A box of elements. `order` says how the lanes lie in it."""

    buffer: Value
    indices: tuple[Value | int, ...]
    sizes: tuple[int, ...]
    order: object

    def is_apart_from(self, other: "_Place") -> bool:
        if self.buffer is not other.buffer:
            return not may_overlap(self.buffer, other.buffer)
        return self._ends_before(other) or other._ends_before(self)

    def _ends_before(self, other: "_Place") -> bool:
        """Whether it is known to, in some dimension."""
        return any(
            isinstance(mine, int) and isinstance(theirs, int) and mine + size <= theirs
            for mine, size, theirs in zip(self.indices, self.sizes, other.indices, strict=True)
        )


@define_pass("HoistRedundantTransfersPass", on=FUNCTIONS)
def run(function: FunctionLike) -> bool:
    changed = False
    for loop in reversed(function.walk(scf.For)):
        if _surely_runs(loop) and (pairs := _redundant_pairs(loop)):
            _hoist(loop, pairs)
            changed = True
    return changed


def _surely_runs(loop: scf.For) -> bool:
    lower, upper = range_of(loop.lower), range_of(loop.upper)
    return lower is not None and upper is not None and lower.most < upper.least and not loop.unsigned


def _redundant_pairs(loop: scf.For) -> list[tuple[Op, Op]]:
    places: dict[Op, _Place] = {}
    others: list[Value] = []
    for op in loop.body.walk():
        if place := _place_of(op):
            places[op] = place
            continue
        effects = op.effects()
        if effects is None or any(value is None for _, value in effects):
            return []
        others += [value for _, value in effects if value]
    pairs: list[tuple[Op, Op]] = []
    for write, place in places.items():
        if not isinstance(write, vector.TransferWrite | memref.Store):
            continue
        touching = [op for op, theirs in places.items() if not place.is_apart_from(theirs)]
        read = touching[0]
        is_pair = touching == [read, write] and bool(read.results) and places[read] == place
        if is_pair and not any(may_overlap(place.buffer, other) for other in others) and _can_move(loop, read, write):
            pairs.append((read, write))
    return pairs


def _place_of(op: Op) -> _Place | None:
    if not isinstance(op, memref.Load | memref.Store | vector.Transfer):
        return None
    indices = tuple(with_constants(op.indices))
    if not isinstance(op, vector.Transfer):
        return _Place(op.memref, indices, (1,) * len(indices), None)
    if not is_plain(op):
        return None
    lanes = dict(zip(op.axes, op.vector_type.shape, strict=True))
    sizes = tuple(lanes.get(axis, 1) for axis in range(len(indices)))
    return _Place(op.base, indices, sizes, (op.permutation_map, op.vector_type, op.in_bounds))


def _can_move(loop: scf.For, read: Op, write: Op) -> bool:
    """A write's first operand is the value, and the others say where it goes."""
    if read.parent_op is not loop or write.parent_op is not loop:
        return False
    if any(map(loop.body.defines, [*read.operands, *write.operands[1:]])):
        return False
    return not isinstance(read, vector.Transfer) or all(read.in_bounds) or _lanes_only_reach(write, read.result)


def _lanes_only_reach(write: Op, value: Value) -> bool:
    """Lanes out of bounds are padding in each trip. Carrying other values in them is right if no one can tell."""
    reached = [value]
    for current in reached:
        for user in current.users:
            if isinstance(user, vector.ShapeCast) or (user.has(Elementwise) and user.has(Pure)):
                reached += [result for result in user.results if result not in reached]
            elif user is not write:
                return False
    return True


def _hoist(loop: scf.For, pairs: Sequence[tuple[Op, Op]]) -> None:
    for read, _ in pairs:
        read.result.replace_uses(loop.body.entry.add_argument(read.result.type, read.location))
        read.move_before(loop)
    loop.terminator.set_operands([*loop.terminator.operands, *[write.operands[0] for _, write in pairs]])
    inits = [*loop.inits, *[read.result for read, _ in pairs]]
    bounds = loop.lower, loop.upper, loop.step
    longer = scf.For(*bounds, inits, outputs=types_of(inits), body=loop.body.take(), attributes=loop.attributes)
    Builder.before(loop).add(longer)
    kept = len(loop.results)
    for (_, write), last in zip(pairs, longer.results[kept:], strict=True):
        write.move_before(loop)
        write.set_operand(0, last)
    loop.replace_with(longer.results[:kept])
