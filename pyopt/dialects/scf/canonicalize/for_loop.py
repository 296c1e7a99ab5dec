"""Patterns for `scf.for`."""

from pyopt.dialects import scf
from pyopt.dialects._shaped.sizes import keeps_static
from pyopt.dialects.scf.carried import Cast, Conversion, convert_carried, keeps_shape, source_of_cast
from pyopt.dialects.scf.trips import trips_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import Type
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def trivial_loop(op: scf.For, rewriter: Rewriter) -> Outcome:
    """A loop that runs never or once, or that only yields values from outside."""
    trips = trips_of(op)
    if trips == 0:
        return op.inits
    if trips == 1:
        return rewriter.inline_body(op.body.entry, [op.lower, *op.inits])
    if trips and not (terminator := op.terminator).prev and not any(map(op.body.defines, terminator.operands)):
        return terminator.operands
    return None


@canonicalization
def carry_static_tensor(op: scf.For, rewriter: Rewriter) -> bool:
    """Carries a tensor with the sizes that a cast before the loop forgot, if no trip can change them."""
    for position, init in enumerate(op.inits):
        static = type_before_cast(init)
        if not (static and op.outputs[position].sole_user):
            continue
        if type_before_cast(op.terminator.operands[position]) is static or keeps_shape(op, position):
            convert_carried(op, {position: Conversion(cast_to(static), cast_to(init.type))}, rewriter)
            return True
    return False


def type_before_cast(value: Value) -> Type | None:
    """The type that `value` had, if it comes from a cast that only forgets sizes."""
    match source_of_cast(value), value.type:
        case Value(type=TensorType() as before), TensorType() as after if before is not after:
            return before if keeps_static(before.shape, of=after.shape) and before.encoding is after.encoding else None
    return None


def cast_to(type: Type) -> Cast:
    from pyopt.dialects import tensor  # which loops without tensors are spared

    def cast(builder: Builder, value: Value) -> Value:
        if (source := source_of_cast(value)) and source.type is type and type_before_cast(value):
            return source
        return builder.value(tensor.Cast(value, result=type))

    return cast
