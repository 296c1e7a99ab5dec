"""Follows a kernel from its outputs toward its buffers, and notes which elements of each tensor it reads."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyopt.analysis.formulas import Formula
from pyopt.dialects import linalg
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op
from pyopt.transforms.kernels.indices import ONE, Point, Variable, estimate, substitute, variables_in
from pyopt.transforms.kernels.nests import Lookup, Nest, Nests, Payload
from pyopt.transforms.kernels.rearrangements import needs_branch, origins_of, reads_all

_SHORT_ROW = 1024  # elements that may follow from a reduction, however short that is


class Access(NamedTuple):
    """A kernel reads `point`, about `trips` times in all. That reaches each element if `is_whole`."""

    point: Point
    trips: int
    is_whole: bool = True
    is_conditional: bool = False


class Trace:
    """`digits` are the variables that pick an element of the kernel's outputs, which is `point`.

    Each of the `reductions` runs once for each value of the digits in `rows`. Those are all digits for a matmul, and
    all but the last for a softmax.
    """

    def __init__(self, shape: Point, nests: Nests) -> None:
        self.nests, self.shapes = nests, nests.shapes
        axes = [Variable(size) for size in shape]
        self.digits, self.point = [it for it in axes if it.extent != ONE], tuple(it.index for it in axes)
        self.accesses: dict[Value, dict[Point, Access]] = {}
        self.reductions: dict[Nest, Point] = {}  # the last to run comes first
        self.rows: list[Variable] | None = None
        self.counters: set[Variable] = set()  # of reduced loops
        self.has_branches = False

    @property
    def root(self) -> Access:
        return Access(self.point, estimate(*[digit.extent for digit in self.digits]))

    def accesses_to(self, op: Op) -> list[Access]:
        """To any of its results."""
        return list({at: it for result in op.results for at, it in self.accesses.get(result, {}).items()}.values())

    def note(self, value: Value, access: Access) -> None:
        if linalg.is_array(value):
            known = self.accesses.setdefault(value, {}).get(access.point, access)
            self.accesses[value][access.point] = Access(
                access.point,
                max(known.trips, access.trips),
                known.is_whole or access.is_whole,
                known.is_conditional or access.is_conditional,
            )

    def is_in_loop(self, access: Access) -> bool:
        return not self.counters.isdisjoint(variables_in(access.point))

    def follow(self, op: Op, accesses: Iterable[Access]) -> None:
        """Notes what the kernel reads if it computes these elements of the op's results itself."""
        for access in accesses:
            if nest := self.nests[op]:
                self._follow_nest(nest, access)
                continue
            origins = origins_of(op, access.point, self.shapes)
            self.has_branches |= (has_branch := needs_branch(origins, self.shapes))
            passed = access._replace(is_conditional=access.is_conditional or has_branch)
            for source, point, _ in origins:
                if isinstance(source, Region):
                    payload = Payload(source, self.shapes)
                    self._follow_lookups(
                        payload, payload.needed_for(payload.block.terminator.operands, len(point)), point, passed
                    )
                elif source:
                    self.note(source, passed._replace(point=point, is_whole=access.is_whole and reads_all(op)))

    def _follow_nest(self, nest: Nest, access: Access) -> None:
        counters = [Variable(extent) for extent in nest.reduced_extents]
        self.counters.update(counters)
        loops = nest.loops_at(access.point, [counter.index for counter in counters])
        inside = access._replace(trips=estimate(*nest.extents)) if counters else access
        for position in nest.read:
            operand, map = nest.op.operands[position], nest.maps[position]
            skipped = [it for loop, it in enumerate(nest.extents) if loop not in (map.positions or ())]
            is_whole = access.is_whole and map.positions is not None and all(it.range.least > 0 for it in skipped)
            self.note(operand, inside._replace(point=nest.point_of(position, loops), is_whole=is_whole))
        self._follow_lookups(nest.payload, nest.needed, loops, inside)

    def _follow_lookups(
        self, payload: Payload, needed: Iterable[Value], loops: Sequence[Formula], access: Access
    ) -> None:
        for value in needed:
            if isinstance(op := value.owner, Lookup) and op.parent is payload.block:
                known = zip(
                    (payload.subscript(it, loops) for it in op.indices), self.shapes[op.operands[0]], strict=True
                )
                point = tuple(index or Variable(size).index for index, size in known)
                self.note(op.operands[0], access._replace(point=point, is_whole=False))

    def admit(self, nest: Nest, accesses: Sequence[Access]) -> bool:
        """Takes a reduction into the kernel, if no element of it would then be computed twice."""
        if len(accesses) != 1 or accesses[0].is_conditional:
            return False
        point = self._refined(accesses[0].point)
        used = variables_in(point)
        rows = [digit for digit in self.digits if digit in used]
        if len(rows) < len(used) or self.rows not in (None, rows):
            return False
        if estimate(*[digit.extent for digit in rows]) > estimate(*self.shapes[nest.op.outputs[0]]):
            return False
        row_length = estimate(*[digit.extent for digit in self.digits if digit not in used])
        if row_length > (1 if nest.is_contraction else max(4 * nest.length, _SHORT_ROW)):
            return False
        self.rows, self.reductions[nest] = rows, point
        return True

    def _refined(self, point: Point) -> Point:
        """Splits the digits that the point divides, as the channels of a group normalization into groups."""
        for key in [unknown.key for index in point for unknown in index.terms]:
            match key:
                case ("floordiv", Formula() as dividend, Formula() as by) if not by.terms:
                    for digit in self.digits:
                        if (
                            dividend == digit.index
                            and not digit.extent.terms
                            and digit.extent.constant % by.constant == 0
                        ):
                            replacement = self._split(digit, by.constant)
                            return self._refined(tuple(substitute(index, replacement) for index in point))
        return point

    def _split(self, digit: Variable, size: int) -> dict[Variable, Formula]:
        high, low = Variable(Formula(digit.extent.constant // size)), Variable(Formula(size))
        replacement = {digit: high.index * size + low.index}

        def moved(point: Point) -> Point:
            return tuple(substitute(index, replacement) for index in point)

        for digits in (self.digits, self.rows or []):
            digits[:] = [new for old in digits for new in ((high, low) if old is digit else (old,))]
        self.point = moved(self.point)
        self.reductions = {nest: moved(point) for nest, point in self.reductions.items()}
        for value, accesses in self.accesses.items():
            self.accesses[value] = {(at := moved(it.point)): it._replace(point=at) for it in accesses.values()}
        return replacement
