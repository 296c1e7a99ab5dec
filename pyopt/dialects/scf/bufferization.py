"""How conditionals and loops bufferize.

A conditional's result may be in the buffer of whatever a branch yields. A loop owns the buffers that it starts with,
and counts as writing them. Inside it, each carried tensor must have a buffer that no other tensor shares.
"""

from collections import defaultdict
from collections.abc import Sequence

from pyopt.dialects import scf
from pyopt.dialects.bufferization.families import passing
from pyopt.dialects.bufferization.interface import (
    Access,
    Bufferization,
    Context,
    Findings,
    Lane,
    Use,
    bufferizable,
    is_tensor,
    update,
    view,
)
from pyopt.dialects.bufferization.rewriter import BufferRewriter
from pyopt.dialects.scf.trips import count_trips, trips_of
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op


def _receivers(op: RegionBranch, origin: Op) -> dict[int, list[Value]]:
    """By operand of `origin`, the tensors that it may become."""
    receivers = defaultdict(list)
    for edge in op.region_edges():
        for position, value in enumerate(edge.inputs if edge.origin is origin else (), start=edge.first_passed):
            receivers[position].append(value)
    return {position: values for position, values in receivers.items() if is_tensor(origin.operands[position])}


@bufferizable
def conditional(op: scf.If | scf.IndexSwitch | scf.ExecuteRegion, context: Context) -> Bufferization:
    return passing(op, {})


@bufferizable
def leave_region(op: scf.Yield | scf.Condition, context: Context) -> Bufferization:
    parent = op.parent_op
    assert isinstance(parent, RegionBranch)
    accesses = {}
    for position, receivers in _receivers(parent, op).items():
        access = Access() if isinstance(parent, LoopLike) else view(receivers[0], reads=True)
        accesses[position] = access._replace(receivers=receivers, must_be_in_place=True)
    return passing(op, accesses)


def _leaves_its_buffer(terminator: Op, position: int) -> Exception:
    return terminator.error(
        f"passes on operand #{position} in another buffer than the loop gave it; "
        "set 'allow-return-allocs-from-loops' to allow that"
    )


@bufferizable
def for_loop(op: scf.For, context: Context) -> Bufferization:
    first, may_skip = len(op.operands) - len(op.results), not trips_of(op)
    tensors = [(result, op.carried[result.index]) for result in filter(is_tensor, op.results)]
    accesses = {
        first + result.index: Access(may_skip, True, [result], receivers=[carried, result], read_through=[carried])
        for result, carried in tensors
    }

    def settle(findings: Findings) -> None:
        lanes = []
        for result, carried in tensors:
            yielded = Use(op.terminator, result.index)
            if stays := findings.same_buffer(yielded.value, carried):
                findings.equate(result, Use(op, first + result.index))
            elif not context.options.allow_allocations_from_loops:
                raise _leaves_its_buffer(*yielded)
            lanes.append(Lane(yielded, stays, own=[carried]))
        findings.hand_over(op, lanes)

    return passing(op, accesses)._replace(settle=settle)


@bufferizable
def while_loop(op: scf.While, context: Context) -> Bufferization:
    def aliases(position: int) -> Sequence[Value]:
        return [result for result in op.results[position : position + 1] if result.type is op.inits[position].type]

    accesses = {
        position: Access(writes=True, aliases=aliases(position), receivers=receivers)
        for position, receivers in _receivers(op, op).items()
    }

    def settle(findings: Findings) -> None:
        def stays(lane: int) -> bool:
            return (
                lane < min(len(op.inits), len(op.results))
                and findings.same_buffer(op.check.values[lane], op.before.arguments[lane])
                and findings.same_buffer(op.terminator.operands[lane], op.after.arguments[lane])
            )

        for terminator, first, own in ((op.check, 1, ()), (op.terminator, 0, set(op.after.arguments))):
            uses = [Use(terminator, position) for position in _receivers(op, terminator)]
            lanes = [Lane(use, stays(use.position - first), own) for use in uses]
            for lane in lanes:
                if lane.stays:
                    findings.equate(op.results[lane.use.position - first], Use(op, lane.use.position - first))
                elif not context.options.allow_allocations_from_loops:
                    raise _leaves_its_buffer(*lane.use)
            findings.hand_over(op, lanes)

    return passing(op, accesses)._replace(settle=settle)


@bufferizable
def forall(op: scf.Forall, context: Context) -> Bufferization | None:
    """The insertions of its terminator become copies at the end of its body."""
    if not all(map(context.allows, op.writes)):
        return None
    accesses = {
        position: update(result)._replace(receivers=[shared, result])
        for position, shared, result in zip(op.destination_positions, op.shared, op.results, strict=True)
    }

    def rewrite(rewriter: BufferRewriter) -> None:
        buffers, body = [rewriter.buffer(init) for init in op.inits], op.body.entry
        with rewriter.at(body, body.first):
            tensors = [rewriter.as_tensor(*pair) for pair in zip(buffers, op.result_types, strict=True)]
        rewriter.replace_all_uses(op.shared, tensors)
        body.erase_arguments([shared.index for shared in op.shared])
        for write in op.writes:
            write.move_before(op.terminator)
        new = scf.Forall(outputs=[], body=op.body.take(), attributes=op.attributes, location=op.location)
        new.set_bounds(op.lower, op.upper, op.step)
        rewriter.add(new)
        rewriter.replace_by_buffers(op, buffers)

    written = {write.operands[1] for write in op.writes}
    return Bufferization(
        rewrite,
        accesses,
        read_only=[shared for shared in op.shared if shared not in written],
        runs_once=all(count_trips(*bounds) in (0, 1) for bounds in zip(op.lower, op.upper, op.step, strict=True)),
    )


@bufferizable
def in_parallel(op: scf.InParallel, context: Context) -> Bufferization:
    return Bufferization(lambda rewriter: None, runs_once=True)
