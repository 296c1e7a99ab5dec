"""Structured ops whose results can be computed one element at a time, and the scalar code that does so."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from pyopt.analysis.formulas import Formula
from pyopt.dialects import arith, cf, linalg, memref, tensor
from pyopt.dialects.arith.predicates import mirrored
from pyopt.dialects.arith.reductions import ATOMIC_KINDS
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.effects import has_no_effects, integer_of
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike
from pyopt.ir.types import IndexType
from pyopt.transforms.kernels.indices import ONE, ZERO, Point, estimate, subscript_at, times
from pyopt.transforms.kernels.shapes import Shapes

Lookup = tensor.Extract | memref.Load  # takes an element from anywhere in its first operand

# For each comparison by which a term may beat the best so far, less its last letter, the op that gives the better one.
_EXTREMES: dict[tuple[type[Op], str], type[Op]] = {
    (arith.CmpF, "og"): arith.MaximumF,
    (arith.CmpF, "ol"): arith.MinimumF,
    (arith.CmpI, "sg"): arith.MaxSI,
    (arith.CmpI, "sl"): arith.MinSI,
    (arith.CmpI, "ug"): arith.MaxUI,
    (arith.CmpI, "ul"): arith.MinUI,
}


class Search(NamedTuple):
    """A trip wins if its `term` beats the best so far by `predicate`, and then overwrites the other totals.

    The best is number `total` among the results that matter. If `is_combined`, `kind` gives it, and else a select.
    """

    term: Value
    predicate: str
    total: int
    kind: type[Op]
    is_combined: bool


def is_straight(region: Region) -> bool:
    """Whether it holds only lookups, assertions and plain ops on scalars."""
    ops = region.entry.ops[:-1]
    return all(isinstance(op, Lookup | cf.Assert) or _is_scalar_op(op) for op in ops)


def _is_scalar_op(op: Op) -> bool:
    return has_no_effects(op) and not op.regions and not any(map(linalg.is_array, op.operands + op.results))


class Payload:
    """A straight region. It asks for its loops' indices with `linalg.index`, or else takes them as its arguments."""

    def __init__(self, region: Region, shapes: Shapes, extents: Sequence[Formula] = ()) -> None:
        self.block, self._shapes, self._extents = region.entry, shapes, extents
        self.assertions = [op for op in self.block if isinstance(op, cf.Assert)]
        self._takes_indices = not isinstance(region.parent, linalg.Structured)

    def subscript(self, value: Value, loops: Sequence[Formula]) -> Formula | None:
        """An index as a formula, unless it depends on data."""
        if not isinstance(value.type, IndexType):
            return None
        if (number := integer_of(value)) is not None:
            return Formula(number)
        if value.block is not self.block:
            return self._shapes.number(value)
        match value.owner:
            case linalg.Index(dim=loop):
                return loops[loop]
            case arith.AddI() | arith.SubI() | arith.MulI() as op:
                left, right = self.subscript(op.lhs, loops), self.subscript(op.rhs, loops)
                if left is None or right is None:
                    return None
                return (
                    times(left, right)
                    if isinstance(op, arith.MulI)
                    else left + right * (1 - 2 * isinstance(op, arith.SubI))
                )
            case arith.Select(if_false=Value(owner=linalg.Index(dim=loop))) as op if self._broadcasts(op, loop):
                return loops[loop]
        return loops[value.index] if value.owner is self.block and self._takes_indices else None

    def _broadcasts(self, op: arith.Select, loop: int) -> bool:
        """Exporters write `size == 1 ? 0 : i`. If the loop has that size, this is just `i`."""
        test = op.condition.owner
        if not (isinstance(test, arith.CmpI) and test.predicate == "eq" and test.lhs.block is not self.block):
            return False
        is_own_size = self._shapes.number(test.lhs) == self._extents[loop]
        return is_own_size and integer_of(test.rhs) == 1 and integer_of(op.if_true) == 0

    def needed_for(self, values: Iterable[Value], loops: int) -> dict[Value, None]:
        """The values that these, and the assertions, are computed from. Subscripts that are formulas don't count."""
        needed: dict[Value, None] = {}
        pending, origin = [*values, *[op.condition for op in self.assertions]], [ZERO] * loops
        while pending:
            if (value := pending.pop()) not in needed:
                needed[value] = None
                if isinstance(op := value.owner, Lookup) and op.parent is self.block:
                    pending += [index for index in op.indices if self.subscript(index, origin) is None]
                elif isinstance(op, Op) and op.parent is self.block:
                    pending += op.operands
        return needed


class Nest:
    """The loops that subscript the outputs pick an element, and the `reduced` ones run for each.

    `results` are the outputs that matter, by position. `read` has the positions of the operands that those need.
    """

    def __init__(self, op: linalg.Structured, shapes: Shapes) -> None:
        self.op, self.maps, dimensions = op, op.indexing_maps, op.loop_dimensions()
        self._subscripts, shape = self.maps[-1].results, shapes[op.outputs[0]]
        picked = {
            it.position: size for it, size in zip(self._subscripts, shape, strict=True) if isinstance(it, AffineDim)
        }
        self.extents = [
            picked[loop] if loop in picked else shapes[dimensions[loop].shaped][dimensions[loop].axis]
            for loop in range(self.maps[-1].dims)
        ]
        self.picking = [loop for loop in picked if picked[loop] != ONE]
        self.reduced = [loop for loop, extent in enumerate(self.extents) if loop not in picked and extent != ONE]
        self.payload = Payload(op.body, shapes, self.extents)
        self.yielded, self.totals = op.body.entry.terminator.operands, op.element_arguments[len(op.inputs) :]
        self.results = [at for at in range(len(op.outputs)) if not op.results or op.results[at].users] or [0]
        while True:
            self.needed = self.payload.needed_for([self.yielded[at] for at in self.results], len(self.extents))
            more = [at for at, total in enumerate(self.totals) if total in self.needed and at not in self.results]
            if not (more and self.reduced):
                break
            self.results += more
        starts = [len(op.inputs) + at for at in self.results if self.reduced]
        self.read = [at for at, it in enumerate(op.element_arguments) if it in self.needed or at in starts]

    @staticmethod
    def takes(op: Op) -> bool:
        if not (isinstance(op, linalg.Structured) and op.outputs and is_straight(op.body)):
            return False
        written = op.indexing_maps[len(op.inputs) :]
        if len(set(written)) > 1 or any(map(op.padding_value, range(len(op.operands)))):
            return False
        plain = [it for it in written[0].results if isinstance(it, AffineDim)]
        sizes = [
            pair for output in op.outputs for pair in zip(written[0].results, linalg.shape_of(output), strict=True)
        ]
        return len(set(plain)) == len(plain) and all(it in plain or (it.constant, size) == (0, 1) for it, size in sizes)

    def loops_at(self, point: Point, reduced: Sequence[Formula] = ()) -> list[Formula]:
        """The index of each loop, given a point of the outputs and perhaps the indices of the reduced loops."""
        loops = [ZERO] * len(self.extents)
        for subscript, index in zip(self._subscripts, point, strict=True):
            if isinstance(subscript, AffineDim):
                loops[subscript.position] = index
        for loop, index in zip(self.reduced, reduced, strict=False):
            loops[loop] = index
        return loops

    def point_of(self, position: int, loops: Sequence[Formula]) -> Point:
        """The element of an operand that one trip takes."""
        return tuple(subscript_at(subscript, loops) for subscript in self.maps[position].results)

    @property
    def reduced_extents(self) -> list[Formula]:
        return [self.extents[loop] for loop in self.reduced]

    @cached_property
    def length(self) -> int:
        """About how many trips one element takes."""
        return estimate(*self.reduced_extents)

    @cached_property
    def computing_ops(self) -> list[Op]:
        owners = [it.owner for it in self.needed if isinstance(it.owner, Op) and it.block is self.payload.block]
        return [op for op in owners if not (op.has(ConstantLike) or isinstance(op, Lookup))]

    @property
    def is_free(self) -> bool:
        """Whether it only moves elements, as a fill, a transposition or a broadcast does."""
        return not (self.reduced or self.computing_ops or self.payload.assertions)

    @cached_property
    def is_contraction(self) -> bool:
        """Whether it reads an element in its reduced loops for several results, as a matmul or a convolution does."""
        inputs = [self.maps[at] for at in self.read if at < len(self.op.inputs)]
        moving = [{loop for subscript in map.results for loop in loops_in(subscript)} for map in inputs]
        return any(loops & set(self.reduced) and set(self.picking) - loops for loops in moving)

    def combiner(self, keeps_order: bool) -> tuple[type[Op], Value] | None:
        """The op that adds each term to the only total, and that term, if the terms may be taken in any order."""
        if len(self.results) != 1 or self.payload.assertions:
            return None
        total, step = self.totals[self.results[0]], self.yielded[self.results[0]].owner
        if not (isinstance(step, Op) and type(step) in ATOMIC_KINDS.values() and step.operands.count(total) == 1):
            return None
        term = step.operands[1 - step.operands.index(total)]
        if total in self.payload.needed_for([term], len(self.extents)):
            return None
        return None if keeps_order and isinstance(step, arith.AddF | arith.MulF) else (type(step), term)

    @cached_property
    def search(self) -> Search | None:
        """What the op looks for, if it is an argmax or the like."""
        tests = [op for op in self.computing_ops if isinstance(op, arith.CmpF | arith.CmpI)]
        found = (self._search_by(test, total) for test in tests for total in range(len(self.results)))
        return None if self.payload.assertions else next(filter(None, found), None)

    def _search_by(self, test: arith.CmpF | arith.CmpI, total: int) -> Search | None:
        best = self.totals[self.results[total]]
        if (
            best not in test.operands
            or isinstance(best.type, IndexType)
            or (type(test), test.predicate[:2]) not in _EXTREMES
        ):
            return None
        term, predicate = (test.lhs, test.predicate) if test.rhs is best else (test.rhs, mirrored(test.predicate))
        kind, step = _EXTREMES[type(test), predicate[:2]], self.yielded[self.results[total]].owner
        is_combined = isinstance(step, kind) and set(step.operands) == {term, best}
        written = [term]
        for at in self.results:
            if is_combined and self.totals[at] is best:
                continue
            pick = self.yielded[at].owner
            if not (
                isinstance(pick, arith.Select) and (pick.condition, pick.if_false) == (test.result, self.totals[at])
            ):
                return None
            if self.totals[at] is best and pick.if_true is not term:
                return None
            written.append(pick.if_true)
        is_fresh = self.payload.needed_for(written, len(self.extents)).keys().isdisjoint(self.totals)
        return Search(term, predicate, total, kind, is_combined) if is_fresh else None


class Nests(dict[Op, Nest | None]):
    """By op, its nest if it has one."""

    def __init__(self) -> None:
        self.shapes = Shapes()

    def __missing__(self, op: Op) -> Nest | None:
        self[op] = Nest(op, self.shapes) if isinstance(op, linalg.Structured) and Nest.takes(op) else None
        return self[op]
