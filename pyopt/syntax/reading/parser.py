"""Reads types and attributes, and keeps the aliases that a file defines for them."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from pyopt.editions import Change, Evidence
from pyopt.editions.names import Meaning
from pyopt.ir.attributes import Attribute, DistinctAttr
from pyopt.ir.elements import Resource
from pyopt.ir.interned import Spelled
from pyopt.ir.types import FunctionType, Type
from pyopt.support import limits
from pyopt.support.diagnostics import did_you_mean
from pyopt.support.source import Source
from pyopt.syntax.reading import attribute_reader, type_reader
from pyopt.syntax.reading.scanner import Scanner

T = TypeVar("T")
S = TypeVar("S", bound=Spelled)

# A type that names no alias and nests at most once. Equal text is then the same type.
PLAIN_TYPE = r'(?:![a-z]++\.)?[a-z]\w*+(?:<(?:[^<>#!"/\n]++|<[^<>#!"/\n]*+>)*+>)?(?![<.$-]|\s+<)'
_PLAIN_TYPE = re.compile(PLAIN_TYPE, re.ASCII)


class Alias(NamedTuple):
    value: Spelled
    size: int  # of its text, with the aliases in it written out
    depth: int


class Parser(Scanner):
    def __init__(
        self,
        source: Source,
        start: int = 0,
        end: int | None = None,
        *,
        allow_unregistered: bool = False,
        evidence: Evidence | None = None,
    ) -> None:
        super().__init__(source, start, end)
        self.allow_unregistered = allow_unregistered
        self.evidence = evidence or Evidence()
        self.aliases: dict[str, Alias] = {}
        self.resources: dict[str, Resource] = {}
        self.external_resources: dict[str, list[str]] = {}  # the entries of each group, as text
        self.dialect_resources: dict[str, list[str]] = {}  # likewise, for all dialects but the builtin one
        self.distinct_values: dict[int, Attribute] = {}
        self.expansion = 0
        self._types_by_text: dict[str, Type] = {}
        self._depth = self._deepest = 0

    def saw(self, change: Change, made: bool, pos: int | None = None) -> None:
        """Records that the text is spelled as after (`made`) or as before the change."""
        self.evidence.saw(change, made, self.location(pos))

    def saw_tolerated(self, change: Change) -> None:
        """Records a spelling from before the change that mlir-opt 22 still reads, and which so proves nothing."""
        self.evidence.tolerated[change] = None

    def saw_between(self, span: Meaning, pos: int) -> None:
        if span.since:
            self.saw(span.since, True, pos)
        if span.until:
            self.saw(span.until, False, pos)

    def nested(self, read: Callable[["Parser"], T]) -> T:
        """Reads one level deeper. A `ValueError` from a constructor becomes a located error."""
        start = self.pos
        self._reach_depth(self._depth + 1)
        self._depth += 1
        try:
            return read(self)
        except ValueError as reason:
            raise self.error(str(reason), start) from None
        finally:
            self._depth -= 1

    def _reach_depth(self, depth: int) -> None:
        if depth > self._deepest:
            if depth > limits.MAX_NESTING_DEPTH:
                raise self.error(f"types and attributes may nest only {limits.MAX_NESTING_DEPTH} deep")
            self._deepest = depth

    def read_type(self) -> Type:
        plain = _PLAIN_TYPE.match(self.text, self.pos)
        if plain and (known := self.type_spelled(plain[0])):
            self.advance(plain.end())
            return known
        type = self.nested(type_reader.read_type)
        if plain and plain.end() == self.last_end:
            self._types_by_text[plain[0]] = type
        return type

    def type_spelled(self, text: str) -> Type | None:
        """The plain type that this very text was read as before, or a memref or tensor of such a type."""
        known = self._types_by_text.get(text)
        if not known and (known := type_reader.with_known_element(text, self._types_by_text)):
            self._types_by_text[text] = known
        return known

    def read_types(self) -> list[Type]:
        return self.read_separated(self.read_type)

    def read_type_of(self, kind: type[S], what: str) -> S:
        """A type of the class `kind`, which the error calls `what`."""
        return self._read_instance(self.read_type, kind, what)

    def read_colon_type(self) -> Type:
        self.expect(":")
        return self.read_type()

    def read_result_types(self) -> list[Type]:
        """What follows an arrow: one type, or a list in parentheses."""
        return self.read_list("(", self.read_type) if self.peek("(") else [self.read_type()]

    def accept_arrow_types(self) -> list[Type]:
        return self.read_result_types() if self.accept("->") else []

    def read_function_type(self) -> FunctionType:
        return self.read_type_of(FunctionType, "a function type")

    def read_attribute(self, type: Type | None = None) -> Attribute:
        """Any attribute. If `type` is given, the text doesn't spell it."""
        return self.nested(lambda parser: attribute_reader.read_attribute(parser, type))

    def read_attribute_of(self, kind: type[S], what: str) -> S:
        return self._read_instance(self.read_attribute, kind, what)

    def read_dictionary(self) -> dict[str, Attribute]:
        return attribute_reader.read_dictionary(self)

    def _read_instance(self, read: Callable[[], Spelled], kind: type[S], what: str) -> S:
        start, value = self.pos, read()
        if not isinstance(value, kind):
            raise self.error(f"expected {what}, but got '{value}'", start)
        return value

    def define_alias(self, name: str, pos: int) -> None:
        """Reads what follows `#name =` or `!name =`."""
        if name in self.aliases:
            raise self.error(f"redefinition of alias '{name}'", pos)
        if "." in name:
            raise self.error("names with a '.' are reserved for dialects", pos)
        start, expansion, self._deepest = self.pos, self.expansion, 0
        if name.startswith("!"):
            self.accept("type")  # as written until 2022
        value = self.read_type() if name.startswith("!") else self.read_attribute()
        self.aliases[name] = Alias(value, self.last_end - start + self.expansion - expansion, self._deepest)

    def use_alias(self, name: str, pos: int) -> Spelled:
        alias = self.aliases.get(name)
        if not alias:
            raise self.error(f"undefined alias '{name}'{did_you_mean(name, self.aliases)}", pos)
        self._reach_depth(self._depth + alias.depth - 1)
        if not alias.value.alias():  # those that print as an alias again don't grow
            self.expansion += alias.size
        if self.expansion > limits.ALIAS_EXPANSION_ALLOWANCE + limits.ALIAS_EXPANSION_FACTOR * len(self.text):
            raise self.error(f"aliases expand to over {self.expansion >> 20} MB, too much for a file of this size", pos)
        return alias.value

    def distinct(self, number: int, value: Attribute) -> Attribute:
        return DistinctAttr(number, value)

    def resource(self, name: str) -> Resource:
        return self.resources.setdefault(name, Resource(name))
