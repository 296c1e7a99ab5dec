"""The flags of a module, and the profiles that some of them hold."""

import re
from typing import Any, Self

from pyopt.ir.attributes import ArrayAttr, Attribute, quote, spell_symbol
from pyopt.ir.fields import AttrConstraint
from pyopt.syntax.attributes.constraints import AnyKind, I64Kind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import IntegerEnum, read_case
from pyopt.syntax.attributes.records import Record
from pyopt.syntax.reading.parser import Parser

_BEHAVIOURS = ("error", "warning", "require", "override", "append", "append_unique", "max", "min")
_COMMA_BEFORE_ROW = re.compile(r",(?=\s*<)")


class ModuleFlag(DialectAttr, name="llvm.mlir.module_flag"):
    """`behaviour` says what the linker does if two modules have the same key."""

    behaviour: str
    key: str
    value: Attribute

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        behaviour = read_case(parser, _BEHAVIOURS)
        parser.expect(",")
        key = parser.read_string()
        parser.expect(",")
        value = parser.read_attribute()
        parser.expect(">")
        return cls(behaviour, key, value)

    def spell_body(self) -> str:
        return f"<{self.behaviour}, {quote(self.key)}, {self.value.text}>"


class CallCount(DialectAttr, name="llvm.cgprofile_entry"):
    """How often one function called another. A function that is gone has no name."""

    caller: str | None
    callee: str | None
    count: int

    @classmethod
    def read(cls, parser: Parser) -> Self:
        def accept_function(key: str) -> str | None:
            if not parser.accept(key):
                return None
            parser.expect("=")
            name = parser.read_symbol_name()
            parser.expect(",")
            return name

        parser.expect("<")
        caller, callee = accept_function("from"), accept_function("to")
        parser.expect("count", "=")
        count = parser.read_integer()
        parser.expect(">")
        return cls(caller, callee, count)

    def spell_body(self) -> str:
        named = {"from": self.caller, "to": self.callee}
        functions = "".join(f"{key} = {spell_symbol(name)}, " for key, name in named.items() if name is not None)
        return f"<{functions}count = {self.count}>"


class _Counts(Record):
    @classmethod
    def kind_of(cls, key: str) -> AttrConstraint[Any]:
        return cls.kinds.get(key, I64Kind)


class ProfileRow(_Counts, name="llvm.profile_summary_detailed"):
    """How many counters, of at least `min_count`, make up `cut_off` millionths of the total."""

    cut_off: int
    min_count: int
    num_counts: int


class _RowsKind(AttrConstraint[Attribute]):
    def read(self, parser: Parser) -> Attribute:
        rows = [ProfileRow.read(parser)]
        while parser.match(_COMMA_BEFORE_ROW):
            rows.append(ProfileRow.read(parser))
        return ArrayAttr(tuple(rows))

    def spell(self, attribute: Any) -> str:
        return ", ".join([row.spell_body() for row in attribute.items])


class ProfileSummary(_Counts, name="llvm.profile_summary"):
    """The totals of the profile that the module was optimized with."""

    format: str
    total_count: int
    max_count: int
    max_internal_count: int
    max_function_count: int
    num_counts: int
    num_functions: int
    is_partial_profile: int | None = None
    partial_profile_ratio: Attribute | None = None
    detailed_summary: Attribute  # type: ignore[misc]

    kinds = {
        "format": IntegerEnum("SampleProfile InstrProf CSInstrProf"),
        "partial_profile_ratio": AnyKind,
        "detailed_summary": _RowsKind(),
    }
