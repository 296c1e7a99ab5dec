"""Loops, which are unrolled, and conditionals. Parallel loops have no encoding, since they leave the order open."""

from collections.abc import Sequence

from pyopt.dialects import scf
from pyopt.interpreter.symbolic.frames import Frame, Jump, Trips
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, first_that_holds, merged
from pyopt.interpreter.symbolic.table import encoding
from pyopt.interpreter.symbolic.terms import TRUE, Bits, all_of, any_of, folded, is_set, negated, resized
from pyopt.ir.graph import Region
from pyopt.ir.operation import Op

_SPARE_BITS = 10  # so that counting on never wraps around


def counted_loop(
    op: Op, frame: Frame, body: Region, bounds: Sequence[Bits], inits: Sequence[Symbolic], is_signed: bool = True
) -> Sequence[Symbolic]:
    """`bounds` has the lower one, the upper one and the step."""
    width = bounds[0].size()
    index, upper, step = (resized(bound, width + _SPARE_BITS, is_signed) for bound in bounds)
    frame.undefined_if(folded(step <= 0))
    carried, trips = tuple(inits), Trips(op, frame)
    while trips.allow(goes_on := folded(index < upper)):
        with frame.under(goes_on):
            carried = merged(goes_on, tuple(frame.region(body, [Lane(resized(index, width)), *carried])), carried)
        index = folded(index + step)
    return carried


@encoding
def for_loop(op: scf.For, frame: Frame) -> Sequence[Symbolic]:
    return counted_loop(op, frame, op.body, frame.integers(op.operands[:3]), frame.all(op.inits), not op.unsigned)


@encoding
def while_loop(op: scf.While, frame: Frame) -> Sequence[Symbolic]:
    carried, trips, is_running = tuple(frame.all(op.inits)), Trips(op, frame), TRUE
    exits = []
    while True:
        with frame.under(is_running):
            flag, *passed = frame.region(op.before, carried)
            goes_on = is_set(flag.bits)
            exits.append((negated(goes_on), tuple(passed)))
            if not trips.allow(goes_on):
                results: Sequence[Symbolic] = first_that_holds(exits)
                return results
            with frame.under(goes_on):
                carried = tuple(frame.region(op.after, passed))
        is_running = all_of(is_running, goes_on)


@encoding
def condition(op: scf.Condition, frame: Frame) -> list[Jump]:
    frame.defined(frame[op.condition])
    return [Jump(None, frame.all(op.operands))]


@encoding
def conditional(op: scf.If, frame: Frame) -> Sequence[Symbolic]:
    holds = frame.holds(op.condition)
    return frame.branches([(holds, op.then), (negated(holds), op.otherwise)])


@encoding
def execute_region(op: scf.ExecuteRegion, frame: Frame) -> Sequence[Symbolic]:
    return frame.region(op.body)


@encoding
def index_switch(op: scf.IndexSwitch, frame: Frame) -> Sequence[Symbolic]:
    selector = frame.defined(frame[op.selector])
    cases = [(folded(selector == case), region) for case, region in zip(op.cases, op.branches, strict=True)]
    return frame.branches([*cases, (negated(any_of(*(holds for holds, _ in cases))), op.default)])
