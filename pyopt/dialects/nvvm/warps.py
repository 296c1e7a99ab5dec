"""Ops in which the threads of a warp exchange values or wait for each other."""

from pyopt.dialects.llvm import LlvmOp, StructType
from pyopt.ir.constraints import I1, I32, exactly
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, result
from pyopt.ir.traits import SameTypes
from pyopt.ir.types import f32, i1, i32
from pyopt.syntax.attributes.constraints import BoolKind, UnitKind
from pyopt.syntax.attributes.enums import Enum

ShuffleKind = Enum("nvvm.shfl_kind", "bfly up down idx", bracketed=False)
VoteKind = Enum("nvvm.vote_sync_kind", "any all ballot uni", bracketed=False)
ReduxKind = Enum("nvvm.redux_kind", "add and max min or umax umin xor fmin fmax", bracketed=False)

_Word = I32 | exactly(f32)


class ShflSync(LlvmOp, name="nvvm.shfl.sync"):
    """The value of another thread of the warp, and on request whether there is such a thread."""

    mask = operand(I32)
    value = operand(_Word)
    offset = operand(I32)
    clamp = operand(I32)
    kind = attribute(ShuffleKind)
    with_flag = optional_attribute(UnitKind, "return_value_and_is_valid", default=False)
    result = result()
    syntax = "$kind $mask `,` $value `,` $offset `,` $clamp attr-dict `:` type($value) `->` type($result)"

    def verify(self) -> None:
        expected = StructType((self.value.type, i1)) if self.with_flag else self.value.type
        if self.result.type is not expected:
            raise self.error(f"must give '{expected}', but gives '{self.result.type}'")


class VoteSync(LlvmOp, name="nvvm.vote.sync"):
    """Combines a condition from each thread of the warp. A ballot has one bit for each."""

    mask = operand(I32)
    condition = operand(I1)
    kind = attribute(VoteKind)
    result = result(I32 | I1)
    syntax = "$kind $mask `,` $condition attr-dict `->` type($result)"

    def verify(self) -> None:
        if (self.result.type is i32) != (self.kind == "ballot"):
            raise self.error("must give i32 for a ballot, and otherwise i1")


class ReduxSync(LlvmOp, name="nvvm.redux.sync", traits=(SameTypes("value", "result"),)):
    """Combines one number from each thread of the warp."""

    value = operand(_Word)
    mask = operand(I32)
    kind = attribute(ReduxKind)
    of_magnitudes = attribute(BoolKind, "abs", default=False)
    keeps_nan = attribute(BoolKind, "nan", default=False)
    result = result(_Word)
    syntax = "$kind $value `,` $mask attr-dict `:` type($value) `->` type($result)"

    def verify(self) -> None:
        is_float = self.value.type is f32
        if self.kind.startswith("f") != is_float:
            raise self.error(f"'{self.kind}' can't combine values of type '{self.value.type}'")
        if (self.of_magnitudes or self.keeps_nan) and not is_float:
            raise self.error("'abs' and 'nan' are supported only for f32")


class ElectSync(LlvmOp, name="nvvm.elect.sync"):
    """True for exactly one thread of the warp."""

    mask = optional_operand(I32)
    result = result(I1)
    syntax = "($mask^)? attr-dict `->` type($result)"


class SyncWarp(LlvmOp, name="nvvm.bar.warp.sync"):
    """Waits until the threads of the warp that a mask names are here."""

    mask = operand(I32)
    syntax = "$mask attr-dict `:` type($mask)"
