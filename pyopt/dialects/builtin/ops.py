"""The module, and the cast that bridges a conversion in progress."""

from collections.abc import Callable
from typing import ClassVar

from pyopt.ir.fields import optional_attribute, region, variadic_operand, variadic_result
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol
from pyopt.ir.traits import AffineScope, GraphRegions, IsolatedFromAbove, NoTerminator, Pure, SymbolTable
from pyopt.syntax.attributes.constraints import StringKind, SymbolNameKind


class Module(
    Op, name="builtin.module", traits=(Symbol, SymbolTable, IsolatedFromAbove, NoTerminator, GraphRegions, AffineScope)
):
    """Holds functions and other symbols."""

    sym_name = optional_attribute(SymbolNameKind)
    sym_visibility = optional_attribute(StringKind)
    body = region("one")
    syntax = "($sym_name^)? attr-dict-with-keyword $body"
    default_dialect = "builtin"

    # What dialects demand of a module that has one of their attributes, by its key.
    attribute_checks: ClassVar[dict[str, Callable[["Module"], None]]] = {}

    def verify(self) -> None:
        if self.body.arguments:
            raise self.error("region should have no arguments")
        for key, _ in self.extra_attributes.entries:
            if "." not in key:
                raise self.error(f"can only contain attributes with dialect-prefixed names, found: '{key}'")
            if check := self.attribute_checks.get(key):
                check(self)


class UnrealizedConversionCast(Op, name="builtin.unrealized_conversion_cast", traits=(Pure,)):
    """Views values as other types, until both sides are converted and the casts cancel."""

    inputs = variadic_operand()
    outputs = variadic_result()
    syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"

    def verify(self) -> None:
        if not self.outputs:
            raise self.error("expected at least one result for cast operation")
