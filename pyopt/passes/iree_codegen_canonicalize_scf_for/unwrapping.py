"""Moves the conversions at both ends of a loop's body out of the loop.

An *entry* converts a carried value to its *inner* type. The *exit* converts back, and is yielded.
"""

from typing import NamedTuple

from pyopt.dialects import scf, vector
from pyopt.dialects.builtin import UnrealizedConversionCast
from pyopt.dialects.scf.carried import retype
from pyopt.dialects.scf.trips import trips_of
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, ScalarType, Type
from pyopt.rewrite.patterns import Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.memo import memoized


class Wrapped(NamedTuple):
    """A carried value that the body uses only in its inner type."""

    position: int
    argument: Value
    entries: list[Op]
    exit: Op
    is_uniform: bool  # the initial value is the same wherever an entry could read it


@pattern
def carry_inner_values(loop: scf.For, rewriter: Rewriter) -> bool | Refusal:
    following, terminator, reasons = loop.next, loop.terminator, []
    for position, argument in enumerate(loop.carried):
        wrapped = _match(loop, position, argument, terminator.operands[position].owner)
        if isinstance(wrapped, Refusal):
            reasons.append(f"value #{position} {wrapped.reason}")
        else:
            _carry_inner(loop, wrapped, following, rewriter)
    return len(reasons) < len(loop.results) or Refusal("; ".join(reasons) or "the loop carries nothing")


def _match(loop: scf.For, position: int, argument: Value, exit: Op | Block) -> Wrapped | Refusal:
    if not (isinstance(exit, Op) and _converts(exit, vector.Broadcast)):
        return Refusal("is not converted just before it is yielded")
    inner, entries = exit.operands[0].type, list(argument.users)
    if inner is argument.type or not entries:
        return Refusal("needs no conversion")
    extracts = []
    for entry in entries:
        if not (_converts(entry, vector.Extract) and entry.result.type is inner):
            return Refusal(f"is not only converted to '{inner}'")
        if isinstance(entry, vector.Extract):
            extracts.append(entry)

    if extracts and any(extract.position != extracts[0].position for extract in extracts):
        return Refusal("is read at different positions")
    if extracts and not all(_is_known_on_entry(index, loop) for index in extracts[0].dynamic_position):
        return Refusal("is read at a position that the body computes")

    are_casts = isinstance(exit, UnrealizedConversionCast) and all(type(entry) is type(exit) for entry in entries)
    if are_casts and _loses_bits(inner, argument.type):
        return Refusal("loses bits in each trip")
    if are_casts and _loses_bits(argument.type, inner) and not trips_of(loop):
        return Refusal("would lose bits if the loop never runs")
    if are_casts or _same_lanes(inner, argument.type):
        return Wrapped(position, argument, entries, exit, is_uniform=True)
    if extracts != entries or not isinstance(exit, vector.Broadcast):
        return Refusal("has conversions that may not undo each other")
    is_uniform = _repeats(loop.inits[position], inner)
    if not (is_uniform or trips_of(loop) or _only_read_like(extracts[0], loop.outputs[position])):
        return Refusal("would lose its other lanes if the loop never runs")
    return Wrapped(position, argument, entries, exit, is_uniform)


def _converts(op: Op, lane_op: type[Op]) -> bool:
    if isinstance(op, UnrealizedConversionCast):
        return len(op.inputs) == len(op.outputs) == 1
    return isinstance(op, (vector.ShapeCast, lane_op))


def _is_known_on_entry(index: Value, loop: scf.For) -> bool:
    return index is loop.induction_variable or not loop.body.defines(index)


@memoized
def _same_lanes(first: Type, second: Type) -> bool:
    """Whether the types differ in shape alone, so that every conversion between them keeps each lane."""

    def lanes(type: Type) -> tuple[Type, int, int]:
        return (type.element, type.element_count, sum(type.scalable)) if isinstance(type, VectorType) else (type, 1, 0)

    return lanes(first) == lanes(second)


def _loses_bits(source: Type, target: Type) -> bool:
    """Whether a cast between numbers can't be undone. Between other types, it is taken to keep the value."""
    match source.scalar, target.scalar:
        case FloatType(format=old), FloatType(format=new):
            return new.exponent_bits < old.exponent_bits or new.fraction_bits < old.fraction_bits
        case ScalarType(bit_width=old_width), ScalarType(bit_width=new_width):
            return new_width < old_width
    return False


def _repeats(value: Value, part: Type) -> bool:
    """Whether `value` is made of equal parts of the type `part`."""
    match value.owner:
        case vector.Broadcast(source=source) | vector.Splat(source=source):
            return source.type is part or not isinstance(source.type, VectorType)
    return splat_of(constant_of(value)) is not None


def _only_read_like(extract: vector.Extract, value: Value) -> bool:
    """Whether all that uses `value` is an extract at the same, static position."""
    return not extract.dynamic_position and all(
        isinstance(user, vector.Extract) and user.position == extract.position for user in value.users
    )


def _carry_inner(loop: scf.For, wrapped: Wrapped, following: Op | None, rewriter: Rewriter) -> None:
    """Changes the loop in place, so that it keeps its attributes."""
    position, argument, entries, exit, _ = wrapped
    result, inits = loop.results[position], loop.inits

    first = rewriter.move_to(loop.block, loop).value(_entry_before_loop(loop, wrapped))
    rewriter.set_operand(loop, len(loop.operands) - len(inits) + position, first)

    argument.type = first.type
    for entry in entries:
        rewriter.replace(entry, argument)
    rewriter.set_operand(loop.terminator, position, exit.operands[0])
    rewriter.changed(exit)

    rewriter.move_to(loop.block, following)
    retype(result, first.type, lambda builder, last: builder.value(exit.clone({exit.operands[0]: last})), rewriter)


def _entry_before_loop(loop: scf.For, wrapped: Wrapped) -> Op:
    """What the first trip makes of the initial value."""
    entry = wrapped.entries[0].clone(
        {wrapped.argument: loop.inits[wrapped.position], loop.induction_variable: loop.lower}
    )
    if isinstance(entry, vector.Extract) and entry.dynamic_position and wrapped.is_uniform:
        # If the loop never runs, its indices may be out of bounds. Any valid position does as well.
        entry.set_position([0] * len(entry.position))
    return entry
