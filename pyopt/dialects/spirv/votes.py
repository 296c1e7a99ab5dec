"""Votes and ballots: what the invocations of a subgroup learn about each other's conditions."""

from pyopt.dialects.spirv.base import Int32, Scalar, SpirvOp, Unsigned, Vector
from pyopt.dialects.spirv.enums import GroupOperation, Scope
from pyopt.dialects.spirv.groups import GroupOp
from pyopt.dialects.spirv.types import lane_count
from pyopt.ir.constraints import I1
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.traits import Convergent, Pure

_Ballot = Vector.of(Int32).where("vector of four 32-bit integers", lambda type: lane_count(type) == 4)
_BALLOTS = ("v1.3", "GroupNonUniformBallot")


class GroupVote(GroupOp):
    result = result(I1)
    syntax = "$execution_scope $value attr-dict `:` type($result)"
    needs = ("v1.3", "GroupNonUniformVote")
    scopes = ("Subgroup",)


class GroupNonUniformAll(GroupVote, name="spirv.GroupNonUniformAll"):
    """Whether a condition holds in all active invocations."""

    value = operand(I1)


class GroupNonUniformAny(GroupVote, name="spirv.GroupNonUniformAny"):
    """Whether a condition holds in any active invocation."""

    value = operand(I1)


class GroupNonUniformAllEqual(GroupVote, name="spirv.GroupNonUniformAllEqual"):
    """Whether all active invocations have the same value."""

    value = operand(Scalar | Vector)
    syntax = "$execution_scope $value attr-dict `:` type($value) `,` type($result)"


class GroupNonUniformBallot(GroupOp, name="spirv.GroupNonUniformBallot"):
    """128 bits, of which each says whether the condition holds in the invocation of that number."""

    predicate = operand(I1)
    result = result(_Ballot)
    syntax = "$execution_scope $predicate attr-dict `:` type($result)"
    needs = _BALLOTS


class SubgroupBallot(SpirvOp, name="spirv.KHR.SubgroupBallot", traits=(Convergent,)):
    """The ballot of a subgroup, from before SPIR-V 1.3."""

    predicate = operand(I1)
    result = result(_Ballot)
    syntax = "$predicate attr-dict `:` type($result)"
    needs = ("SubgroupBallotKHR", "SPV_KHR_shader_ballot")


class BallotQuery(SpirvOp, traits=(Pure,)):
    """It looks only at the bits for which the group has invocations."""

    execution_scope = attribute(Scope)
    value = operand(_Ballot)
    result = result(Unsigned)
    syntax = "$execution_scope $value attr-dict `:` type($value) `,` type($result)"
    needs = _BALLOTS

    def verify(self) -> None:
        if self.execution_scope not in ("Workgroup", "Subgroup"):
            raise self.error("execution scope must be 'Workgroup' or 'Subgroup'")


class GroupNonUniformBallotFindLSB(BallotQuery, name="spirv.GroupNonUniformBallotFindLSB"):
    """The lowest bit that is set in a ballot."""


class GroupNonUniformBallotFindMSB(BallotQuery, name="spirv.GroupNonUniformBallotFindMSB"):
    """The highest bit that is set in a ballot."""


class GroupNonUniformBallotBitCount(SpirvOp, name="spirv.GroupNonUniformBallotBitCount", traits=(Pure,)):
    """Counts the bits of a ballot: all of them, or those up to the invocation's own."""

    execution_scope = attribute(Scope)
    group_operation = attribute(GroupOperation)
    value = operand(_Ballot)
    result = result(Unsigned)
    syntax = "$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($result)"
    needs = _BALLOTS

    def verify(self) -> None:
        if self.execution_scope != "Subgroup":
            raise self.error("execution scope must be 'Subgroup'")
        if self.group_operation not in ("Reduce", "InclusiveScan", "ExclusiveScan"):
            raise self.error(f"can't count bits with the group operation '{self.group_operation}'")
