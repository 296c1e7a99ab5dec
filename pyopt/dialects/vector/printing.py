"""Printing from a running program."""

from collections.abc import Sequence

from pyopt.editions import Change
from pyopt.ir.constraints import AnyFloat, AnyInteger, AnyVector, Index
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, optional_attribute, optional_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.syntax.attributes.constraints import StringKind
from pyopt.syntax.attributes.enums import Enum

PRINT_PUNCTUATION = Change("2023-08-09", "punctuation in vector.print")

Punctuation = Enum("vector.punctuation", "no_punctuation newline comma open close")


class Print(Op, name="vector.print"):
    """Prints a vector, a scalar or a string, and then the punctuation."""

    source = optional_operand(AnyVector | AnyInteger | Index | AnyFloat)
    punctuation = attribute(Punctuation, default="newline", since=PRINT_PUNCTUATION)
    string = optional_attribute(StringKind, "stringLiteral")
    syntax = "($source^ `:` type($source))? (`str` $string^)? (`punctuation` $punctuation^)? attr-dict"

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", None)]

    def verify(self) -> None:
        if self.string is not None and (self.source or self.punctuation != "newline"):
            raise self.error("prints a string without a source or punctuation")
