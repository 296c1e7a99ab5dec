"""Decides how the elements of a kernel's outputs are shared out among invocations.

In *tiles*, an invocation computes a box of elements, and runs each reduction for all of them at once, in order.
By *rows*, one invocation or one workgroup first runs the reductions of a row, and then computes its elements.
"""

from typing import NamedTuple

from pyopt.ir.graph import Block
from pyopt.transforms.kernels.indices import LANES, Variable, estimate, variables_in
from pyopt.transforms.kernels.traces import Trace

# Multiplications in a contraction from which larger tiles pay for their longer code.
_SOME_WORK, _MUCH_WORK, _MOST_WORK = 2**18, 2**20, 2**25
_SMALL_SIDE, _LARGE_SIDE = 4, 8
_ENOUGH_INVOCATIONS = {True: 32, False: 4096}  # to keep a CPU busy, and a GPU
_SUBGROUPS_IN_WORKGROUP = 4
_SHORTEST_REGROUPED, _FEW_RESULTS, _LARGEST_TEAM = 32, 64, 256
_SHORTEST_SHARED_ON_CPU = 2**14  # a few passes over such a row would use up the iterations that lavapipe allows


class Hardware(NamedTuple):
    """What the schedule depends on. A CPU runs the invocations of a subgroup as lanes, and finds barriers slow."""

    is_cpu: bool
    subgroup_size: int
    most_invocations: int

    def workgroup_size(self, invocations: int) -> int:
        """Smaller ones where there is little work, so that it still spreads over the device."""
        subgroups = _SUBGROUPS_IN_WORKGROUP if invocations >= 64 * self.subgroup_size else 1
        return max(min(subgroups * self.subgroup_size, self.most_invocations, invocations), 1)


class Tiles(NamedTuple):
    """A tile has `steps[digit]` elements along a digit, or else one. Those along `lane_digit` form vectors."""

    steps: dict[Variable, int]
    lane_digit: Variable | None
    unrolling: int = 1


class Rows(NamedTuple):
    team_size: int
    has_lanes: bool


def schedule(trace: Trace, hardware: Hardware, may_use_lanes: bool, keeps_order: bool) -> Tiles | Rows:
    may_use_lanes &= not trace.has_branches
    length = max((nest.length for nest in trace.reductions), default=0)
    may_share = not hardware.is_cpu or length >= _SHORTEST_SHARED_ON_CPU
    are_regroupable = all(nest.combiner(keeps_order) or (may_share and nest.search) for nest in trace.reductions)
    has_rows = trace.rows is not None and trace.rows != trace.digits
    if has_rows or (are_regroupable and length >= _SHORTEST_REGROUPED and _prefers_rows(trace, hardware)):
        team_size = min(1 << (length // LANES).bit_length() >> 1, hardware.most_invocations, _LARGEST_TEAM)
        has_team = are_regroupable and may_share and team_size >= hardware.subgroup_size // 2
        return Rows(team_size if has_team else 1, may_use_lanes)
    if any(nest.is_contraction for nest in trace.reductions):
        return _tiles_of_contraction(trace, hardware, may_use_lanes, length)
    last = trace.digits[-1] if trace.digits and may_use_lanes else None
    return Tiles({last: LANES}, last) if last and _fills_vectors(last) else Tiles({}, None)


def _fills_vectors(digit: Variable) -> bool:
    return digit.extent.divisor % LANES == 0


def _loads_in_loops(trace: Trace) -> list[tuple[set[Variable], bool]]:
    """For each load in a reduced loop, the digits that it depends on, and whether it steps by 1 along such a loop."""
    loads = []
    for value, accesses in trace.accesses.items():
        for access in filter(trace.is_in_loop, accesses.values()) if isinstance(value.owner, Block) else ():
            is_dense = any(it.key in trace.counters and factor == 1 for it, factor in access.point[0].terms.items())
            loads.append(({digit for digit in variables_in(access.point) if digit in trace.digits}, is_dense))
    return loads


def _prefers_rows(trace: Trace, hardware: Hardware) -> bool:
    """Where each result reads a stretch of memory of its own, or where there are too few results to share out."""
    if any(nest.is_contraction for nest in trace.reductions) and (hardware.is_cpu or len(trace.digits) > 1):
        return False
    is_dense = any(is_dense and len(digits) == len(trace.digits) for digits, is_dense in _loads_in_loops(trace))
    return is_dense or trace.root.trips <= (1 if hardware.is_cpu else _FEW_RESULTS)


def _tiles_of_contraction(trace: Trace, hardware: Hardware, may_use_lanes: bool, length: int) -> Tiles:
    """Along one side of the tile one factor stays the same, and along the other side the other factor does."""
    loads = [digits for digits, _ in _loads_in_loops(trace)]
    reusing = [digit for digit in trace.digits if any(digit not in digits for digits in loads)] or trace.digits
    if not reusing:
        return Tiles({}, None)
    columns = reusing[-1]
    others = [it for it in reusing[:-1] if not any({it, columns} <= digits for digits in loads)]
    sides = [columns, *sorted(others, key=lambda digit: estimate(digit.extent))[-1:]]
    results = trace.root.trips
    if results * length < _SOME_WORK:
        return Tiles({columns: LANES}, columns) if may_use_lanes and _fills_vectors(columns) else Tiles({}, None)
    is_large = results * length >= _MUCH_WORK and results >= _LARGE_SIDE**2 * _ENOUGH_INVOCATIONS[hardware.is_cpu]
    side = _LARGE_SIDE if is_large and may_use_lanes else _SMALL_SIDE
    steps = {digit: _step_along(digit, side) for digit in sides}
    lane_digit = next(filter(_fills_vectors, sides), columns) if may_use_lanes else None
    if lane_digit:
        steps[lane_digit] = side if lane_digit.extent.divisor % side == 0 else LANES
    if hardware.is_cpu and is_large and results * length >= _MOST_WORK and columns.extent.divisor % (2 * side) == 0:
        steps[columns] = 2 * side  # of f32, that is a whole cache line
    return Tiles(steps, lane_digit, LANES)


def _step_along(digit: Variable, side: int) -> int:
    """One that leaves no ragged edge, if that is nearly as long."""
    if digit.extent.terms:
        return side
    size = digit.extent.constant
    return next((step for step in range(side, side // 2, -1) if size % step == 0), min(side, size))
