"""The base of dialect attributes that are lists of named parameters."""

from typing import Any, ClassVar, Self

from pyopt.ir.fields import AttrConstraint
from pyopt.support.diagnostics import did_you_mean
from pyopt.syntax.attributes.constraints import I32Kind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.reading.parser import Parser


class Record(DialectAttr):
    """`<key = value, ...>`, less the fields that have their default. A field is an `i32` unless `kinds` has it."""

    kinds: ClassVar[dict[str, AttrConstraint[Any]]] = {}

    @classmethod
    def kind_of(cls, key: str) -> AttrConstraint[Any]:
        return cls.kinds.get(key, I32Kind)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        fields: dict[str, Any] = {}
        keys: tuple[str, ...] = cls.__match_args__

        def read_field() -> None:
            start, key = parser.pos, parser.read_keyword("a parameter's name")
            if key not in keys or key in fields:
                hint = "" if key in fields else did_you_mean(key, keys)
                raise parser.error(f"duplicate or unknown parameter '{key}'{hint}", start)
            parser.expect("=")
            start, kind = parser.pos, cls.kind_of(key)
            if not kind.accepts(attribute := kind.read(parser)):
                raise parser.error(f"expected {kind.summary}, but got '{attribute}'", start)
            fields[key] = kind.decode(attribute)

        parser.read_list("<", read_field)
        for key in keys:
            if key not in fields and not hasattr(cls, key):
                raise ValueError(f"the parameter '{key}' is missing")
        return cls(**fields)

    def stated(self) -> dict[str, Any]:
        """The fields that don't have their default."""
        keys: tuple[str, ...] = self.__match_args__
        values = {key: getattr(self, key) for key in keys}
        return {key: value for key, value in values.items() if value != getattr(type(self), key, None)}

    def spell_body(self) -> str:
        fields = []
        for key, value in self.stated().items():
            kind = self.kind_of(key)
            fields.append(f"{key} = {kind.spell(kind.encode(value))}")
        return f"<{', '.join(fields)}>"
