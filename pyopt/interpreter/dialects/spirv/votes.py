"""Votes and ballots of a subgroup."""

from pyopt.dialects import spirv
from pyopt.interpreter.dialects.spirv.groups import check_scope
from pyopt.interpreter.faults import Poison, Unsupported
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.kernels.warps import lane_of
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.aggregates import assembled, lanes
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.attributes import wrap
from pyopt.ir.types import IntegerType


@meaning
def vote(op: spirv.GroupVote, frame: Frame) -> Running[Datum]:
    values = yield Meeting(op, "warp", frame[op.operands[0]])
    if poison := first_poison(*values):
        return poison
    if isinstance(op, spirv.GroupNonUniformAllEqual):
        return int(
            all(own == first for value in values for own, first in zip(lanes(value), lanes(values[0]), strict=True))
        )
    return int((all if isinstance(op, spirv.GroupNonUniformAll) else any)(values))


@meaning
def ballot(op: spirv.GroupNonUniformBallot | spirv.SubgroupBallot, frame: Frame) -> Running[Datum]:
    if isinstance(op, spirv.GroupOp):
        check_scope(op)
    votes, word = (yield Meeting(op, "warp", frame[op.predicate])), op.result.type.element
    assert isinstance(word, IntegerType)
    bits = first_poison(*votes) or wrap(sum(bool(vote) << lane for lane, vote in enumerate(votes)), word)
    return assembled(op, op.result.type, iter([bits, 0, 0, 0]))


@meaning
def find_bit(op: spirv.BallotQuery, frame: Frame) -> Datum:
    if op.execution_scope != "Subgroup":
        raise Unsupported(op, "has no meaning yet beyond a subgroup")
    if isinstance(word := lanes(frame[op.value])[0], Poison):
        return word
    if not (bits := word % (1 << WARP_SIZE)):
        return Poison(op, "no bit of the ballot is set")
    return int(bits & -bits if isinstance(op, spirv.GroupNonUniformBallotFindLSB) else bits).bit_length() - 1


@meaning
def count_bits(op: spirv.GroupNonUniformBallotBitCount, frame: Frame) -> Datum:
    counted = {"Reduce": WARP_SIZE, "InclusiveScan": lane_of(frame) + 1, "ExclusiveScan": lane_of(frame)}
    word = lanes(frame[op.value])[0]
    return word if isinstance(word, Poison) else (word % (1 << counted[op.group_operation])).bit_count()
