"""Kinds of attribute whose value is one word of a fixed list, or a set of such words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pyopt.editions import Change
from pyopt.editions.history import AFTER_MLIR_22
from pyopt.ir import registry
from pyopt.ir.attributes import Attribute, IntegerAttr, StringAttr, spell_key
from pyopt.ir.fields import AttrConstraint, OlderForm
from pyopt.ir.interned import Style
from pyopt.ir.types import IntegerType, i64
from pyopt.support.diagnostics import did_you_mean
from pyopt.syntax.attributes.dialect_values import DialectAttr

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

P = TypeVar("P")


def read_case(parser: Parser, cases: Sequence[str]) -> str:
    """One of the words, bare or in quotes."""
    start, last_end = parser.pos, parser.last_end
    word = parser.read_string() if parser.peek('"') else parser.peek_keyword()
    if word is None or word not in cases:
        parser.pos, parser.last_end = start, last_end
        raise parser.expected(f"one of: {', '.join(cases)}{did_you_mean(word or '', cases)}")
    if parser.pos == start:
        parser.expect(word)
    return word


class EnumAttr(DialectAttr):
    """`#vector.kind<add>` if `bracketed`, else `#gpu<dim x>`."""

    enum: str
    word: str
    bracketed: bool = True

    def written_name(self) -> str:
        return self.enum

    def depends_on_style(self) -> bool:
        return not self.bracketed or super().depends_on_style()

    def spell_in(self, style: Style) -> str:
        if not self.bracketed and style.edition.has(AFTER_MLIR_22):
            return self.replace(bracketed=True).spell_in(style)
        return super().spell_in(style)

    def spell_body(self) -> str:
        word = spell_key(self.word) if "-" in self.word else self.word
        return f"<{word}>" if self.bracketed else f" {word}"


class _Words(AttrConstraint[P]):
    def __init__(self, name: str, cases: str, bracketed: bool = True) -> None:
        self.name, self.cases, self.bracketed = name, cases.split(), bracketed
        self.summary = f"#{name} attribute"
        self.bare_in_ops = not bracketed
        registry.readers[f"#{name}"] = self._read_qualified

    def bare(self) -> Self:
        """The same attribute for ops whose syntax has the word without its brackets."""
        return self.replace(bare_in_ops=True)

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, EnumAttr) and attribute.enum == self.name

    def encode(self, value: P) -> EnumAttr:
        raise NotImplementedError

    def read_value(self, parser: Parser) -> P:
        raise NotImplementedError

    def _read_qualified(self, parser: Parser) -> Attribute:
        if not self.bracketed and parser.peek("<"):
            parser.saw(AFTER_MLIR_22, True)
        return self._read_words(parser, self.bracketed or parser.peek("<"))

    def _read_words(self, parser: Parser, bracketed: bool) -> Attribute:
        parser.expect(*["<"] * bracketed)
        attribute = self.encode(self.read_value(parser))
        parser.expect(*[">"] * bracketed)
        return attribute

    def read(self, parser: Parser) -> Attribute:
        return parser.read_attribute() if parser.peek("#") else self._read_words(parser, not self.bare_in_ops)

    def spell(self, attribute: EnumAttr) -> str:
        return attribute.word if self.bare_in_ops and self.bracketed else attribute.spell_body()


class Enum(_Words[str]):
    """Declares the attribute `#name`. Text from before `strings_until` has a plain string in its place."""

    def __init__(self, name: str, cases: str, bracketed: bool = True, strings_until: Change | None = None) -> None:
        super().__init__(name, cases, bracketed)
        if strings_until:
            self.older = OlderForm(strings_until, self._from_string, self._to_string)

    def decode(self, attribute: EnumAttr) -> str:
        return attribute.word

    def encode(self, value: str) -> EnumAttr:
        assert value in self.cases, f"#{self.name} has no case {value}"
        return EnumAttr(self.name, value, self.bracketed)

    def read_value(self, parser: Parser) -> str:
        return read_case(parser, self.cases)

    def _from_string(self, old: Attribute) -> Attribute | None:
        return self.encode(old.value) if isinstance(old, StringAttr) and old.value in self.cases else None

    def _to_string(self, attribute: Any) -> Attribute:
        return StringAttr(attribute.word)


class Flags(_Words[frozenset[str]]):
    """Declares an attribute such as `#arith.fastmath<nnan,ninf>`. `none` and `every` name the extremes."""

    def __init__(self, name: str, cases: str, none: str = "none", every: str = "", separator: str = ", ") -> None:
        super().__init__(name, cases)
        self.separator = separator
        self.groups = {none: frozenset[str]()} | ({every: frozenset(self.cases)} if every else {})

    def decode(self, attribute: EnumAttr) -> frozenset[str]:
        return self.groups.get(attribute.word, frozenset(attribute.word.split(self.separator)))

    def encode(self, value: frozenset[str]) -> EnumAttr:
        groups = [name for name, members in self.groups.items() if members == value]
        return EnumAttr(self.name, self.separator.join(groups or [case for case in self.cases if case in value]))

    def read_value(self, parser: Parser) -> frozenset[str]:
        words = [read_case(parser, [*self.groups, *self.cases])]
        while parser.accept(self.separator.strip()):
            words.append(read_case(parser, [*self.groups, *self.cases]))
        return frozenset(flag for word in words for flag in self.groups.get(word, [word]))


class IntegerEnum(AttrConstraint[str]):
    """A word that the generic form shows as a number, such as the predicate of a comparison."""

    def __init__(self, cases: str | Mapping[str, int], type: IntegerType = i64) -> None:
        self.numbers = {word: at for at, word in enumerate(cases.split())} if isinstance(cases, str) else cases
        self.words = {number: word for word, number in self.numbers.items()}
        self.type = type
        self.summary = f"{type} that stands for one of: {', '.join(self.numbers)}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, IntegerAttr) and attribute.type is self.type and attribute.value in self.words

    def decode(self, attribute: IntegerAttr) -> str:
        return self.words[attribute.value]

    def encode(self, value: str) -> Attribute:
        return IntegerAttr(self.numbers[value], self.type)

    def read(self, parser: Parser) -> Attribute:
        return self.encode(read_case(parser, list(self.numbers)))

    def spell(self, attribute: IntegerAttr) -> str:
        return spell_key(self.decode(attribute))
