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
elements. Two arguments may overlap, unless `llvm.noalias`, a mapping to a grid or all callers rule that out.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Bounds
from pyopt.analysis.views import Window, has_distinct_elements, window_of
from pyopt.dialects import memref, scf, vector
from pyopt.ir.graph import Value, types_of
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, Pure
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.transfers import is_plain


class _Place(NamedTuple):
    """A box of elements. `order` says how the lanes lie in it."""

    buffer: Value
    box: Window
    order: object

    def may_touch(self, other: "_Place", aliasing: Aliasing) -> bool:
        return aliasing.may_share_buffer(self.buffer, other.buffer) and not self.box.avoids(other.box)

    def is_same(self, other: "_Place") -> bool:
        return (self.buffer, self.box.spans, self.order) == (other.buffer, other.box.spans, other.order)

    @property
    def keeps_lanes_apart(self) -> bool:
        """If two lanes are one element, what is read back isn't what was written."""
        moving = [span for span in self.box.spans if span.size.number != 1]
        has_steps = all(span.stride.range.least > 0 for span in moving)
        return not moving or has_distinct_elements(self.buffer) or (has_steps and has_distinct_elements(self.box.base))


@define_pass(title="HoistRedundantTransfersPass")
def hoist_redundant_transfers(root: Op) -> bool:
    aliasing, bounds, changed = Aliasing.of(root), Bounds.of(root), False
    for loop in reversed(root.walk(scf.For)):
        surely_runs = not loop.unsigned and (bounds[loop.lower] + 1).is_at_most(bounds[loop.upper])
        if surely_runs and (pairs := _redundant_pairs(loop, aliasing, bounds)):
            _hoist(loop, pairs)
            changed = True
    return changed


def _redundant_pairs(loop: scf.For, aliasing: Aliasing, bounds: Bounds) -> list[tuple[Op, Op]]:
    places: dict[Op, _Place] = {}
    others: list[Value] = []
    for op in loop.body.walk():
        if place := _place_of(op, bounds):
            places[op] = place
            continue
        effects = op.effects()
        if effects is None or any(value is None for _, value in effects):
            return []
        others += [value for _, value in effects if value]
    pairs: list[tuple[Op, Op]] = []
    for write, place in places.items():
        if not (isinstance(write, vector.TransferWrite | memref.Store) and place.keeps_lanes_apart):
            continue
        match [op for op, theirs in places.items() if op is write or place.may_touch(theirs, aliasing)]:
            case [read, last] if last is write and read.results and places[read].is_same(place):
                is_alone = not any(aliasing.may_share_buffer(place.buffer, other) for other in others)
                pairs += [(read, write)] if is_alone and _can_move(loop, read, write) else []
    return pairs


def _place_of(op: Op, bounds: Bounds) -> _Place | None:
    if not isinstance(op, memref.Load | memref.Store | vector.Transfer):
        return None
    indices = [bounds[index] for index in op.indices]
    if not isinstance(op, vector.Transfer):
        return _Place(op.memref, window_of(op.memref, bounds).part(indices, [1] * len(indices)), None)
    if not is_plain(op):
        return None
    lanes = dict(zip(op.axes, op.vector_type.shape, strict=True))
    box = window_of(op.base, bounds).part(indices, [lanes.get(axis, 1) for axis in range(len(indices))])
    return _Place(op.base, box, (op.permutation_map, op.vector_type, op.in_bounds))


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
    rewriter = Rewriter(loop)
    for read, _ in pairs:
        rewriter.replace_uses(read.result, loop.body.entry.add_argument(read.result.type, read.location))
        rewriter.move(read)
    loop.terminator.set_operands([*loop.terminator.operands, *[write.operands[0] for _, write in pairs]])
    rewriter.changed(loop.terminator)
    inits = [*loop.inits, *[read.result for read, _ in pairs]]
    limits = loop.lower, loop.upper, loop.step
    longer = scf.For(*limits, inits, outputs=types_of(inits), body=loop.body.take(), attributes=loop.attributes)
    rewriter.add(longer)
    kept = len(loop.results)
    for (_, write), last in zip(pairs, longer.results[kept:], strict=True):
        write.set_operand(0, last)
        rewriter.move(write)
    rewriter.replace(loop, longer.results[:kept])
