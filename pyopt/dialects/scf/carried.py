"""Inspects and changes the values that an `scf.for` carries from trip to trip."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pyopt.dialects.scf.ops import For
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import destination_of
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch, incoming_values
from pyopt.ir.shaped import TensorType, UnrankedTensorType
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter

Cast = Callable[[Builder, Value], Value]


class Conversion(NamedTuple):
    """Builds the ops that turn a value into the form that a loop is to carry, and back."""

    there: Cast
    back: Cast


def convert_carried(loop: For, conversions: Mapping[int, Conversion], rewriter: Rewriter) -> None:
    """Makes the loop carry other types at some positions. Its body and its users still see the old ones."""
    top, terminator, following = loop.body.entry.first, loop.terminator, loop.next
    inits = list(loop.inits)
    for position, conversion in conversions.items():
        inits[position] = conversion.there(rewriter.move_to(loop.block, loop), inits[position])
        type = inits[position].type
        retype(loop.carried[position], type, conversion.back, rewriter.move_to(loop.body.entry, top))
        retype(loop.outputs[position], type, conversion.back, rewriter.move_to(loop.block, following))
    loop.inits = tuple(inits)
    rewriter.move_to(loop.body.entry, terminator)
    for position, conversion in conversions.items():
        terminator.set_operand(position, conversion.there(rewriter, terminator.operands[position]))


def retype(value: Value, type: Type, restore: Cast, rewriter: Rewriter) -> None:
    """Gives `value` a new type. Its users get what `restore` builds from it instead."""
    users = dict(value.users)
    value.type = type
    value.replace_uses(restore(rewriter, value), where=lambda user: user in users)
    for user in users:
        rewriter.changed(user)


def source_of_cast(value: Value) -> Value | None:
    """What a `tensor.cast` made `value` from, if one did."""
    if not isinstance(value.type, (TensorType, UnrankedTensorType)):
        return None
    from pyopt.dialects import tensor  # which loops without tensors are spared

    return value.owner.source if isinstance(value.owner, tensor.Cast) else None


def keeps_shape(loop: For, position: int) -> bool:
    """Whether a carried tensor or memref is known to have the sizes of its initial value in every trip."""
    argument = loop.carried[position]
    pending, seen = [loop.terminator.operands[position]], {argument}
    while pending:
        value = pending.pop()
        if value not in seen:
            seen.add(value)
            if not (sources := _shaped_like(value)):
                return False
            pending += sources
    return True


def _shaped_like(value: Value) -> Sequence[Value]:
    """Values of which one has the sizes of `value`, or none if that isn't known."""
    if destination := destination_of(value):
        return [destination]
    if source := source_of_cast(value):
        return [source]
    match value.owner:
        case For() as loop if keeps_shape(loop, value.index):
            return [loop.inits[value.index]]
        case RegionBranch() as choice if not isinstance(choice, LoopLike):
            return incoming_values(value) or []
    return []
