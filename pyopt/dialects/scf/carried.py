"""Inspects and changes the values that an `scf.for` carries from trip to trip."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pyopt.dialects import tensor
from pyopt.dialects.scf.ops import For
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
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


def keeps_shape(loop: For, position: int) -> bool:
    """Whether a carried tensor or memref is known to have the sizes of its initial value in every trip."""
    value = loop.terminator.operands[position]
    while value is not loop.carried[position]:
        match value.owner:
            case tensor.InsertSlice(dest=source) | tensor.Insert(dest=source) | tensor.Cast(source=source):
                value = source
            case For() as inner if keeps_shape(inner, value.index):
                value = inner.inits[value.index]
            case _:
                return False
    return True
