"""What the types of the source become, and how values cross between the two."""

from collections.abc import Sequence

from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.rewrite.conversion.casts import cast_op
from pyopt.rewrite.conversion.refusals import Refused


class TypeConverter:
    """On its own it keeps every type. A subclass overrides `lower`, and perhaps the three methods after it."""

    def __init__(self) -> None:
        self.known: dict[Type, Type] = {}  # what `convert` has given so far

    def lower(self, type: Type) -> Type:
        """What a value of `type` becomes. Raises `Refused`, with the reason, if it has no counterpart."""
        return type

    def expand(self, type: Type) -> Sequence[Type]:
        """The arguments that one argument of a function becomes."""
        return (self.convert(type),)

    def pack(self, builder: Builder, parts: Sequence[Value], type: Type) -> Value:
        """Joins the arguments that `expand` made of `type` into one converted value."""
        converted = self.convert(type)
        if len(parts) == 1 and parts[0].type is converted:
            return parts[0]
        return builder.value(cast_op(parts, converted))

    def materialize(self, builder: Builder, value: Value, type: Type) -> Value:
        """`value` as `type`, where a converted value meets an unconverted user or the reverse."""
        return builder.value(cast_op((value,), type))

    def convert(self, type: Type) -> Type:
        """`lower`, computed once for each type."""
        converted = self.known.get(type)
        if converted is None:
            converted = self.known[type] = self.lower(type)
        return converted

    def is_legal(self, type: Type) -> bool:
        try:
            return self.convert(type) is type
        except Refused:
            return False

    def has_legal_types(self, op: Op) -> bool:
        """Whether no operand, result or block argument of the op needs converting."""
        arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
        return all(self.is_legal(value.type) for value in (*op.operands, *op.results, *arguments))
