"""How ops hold and spell a case of one of SPIR-V's enumerations."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self

from pyopt.editions import Change, current_edition
from pyopt.ir.attributes import Attribute, IntegerAttr, quote, spell_key
from pyopt.ir.fields import OlderForm
from pyopt.ir.types import i32
from pyopt.support.diagnostics import did_you_mean
from pyopt.syntax.attributes.enums import Enum, EnumAttr
from pyopt.syntax.reading.parser import Parser

ENUM_ATTRIBUTES = Change("2022-08-09", "SPIR-V's enumerations as attributes of their own")


def numbered(cases: str, after: Callable[[int], int] = lambda number: number + 1) -> dict[str, int]:
    """The numbers of words such as `A B C=7 D`. Each follows the one before, unless `=` gives it."""
    numbers, following = {}, 0
    for case in cases.split():
        word, _, given = case.partition("=")
        numbers[word] = int(given) if given else following
        following = after(numbers[word])
    return numbers


class Words(Enum):
    """Declares `#spirv.name<Word>`. `cases` lists the words as `numbered` takes them.

    `needs` has the requirements of the words that have any, with spaces between them.
    """

    def __init__(self, name: str, cases: str, needs: Mapping[str, str] | None = None) -> None:
        super().__init__(f"spirv.{name}", "")
        self._listed, self._needs = cases, needs or {}
        self.cases = [case.partition("=")[0] for case in cases.split()]
        self.is_quoted = False
        self.bracketed_since = ENUM_ATTRIBUTES
        self.older = OlderForm(ENUM_ATTRIBUTES, self._from_number, self._to_number)

    def quoted(self) -> Self:
        """The same attribute for ops whose syntax has the word in quotes."""
        return self.replace(is_quoted=True)

    def quoted_until(self, change: Change) -> Self:
        """The same attribute for ops that had the word in quotes, and then in brackets."""
        return self.replace(bracketed_since=change)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return numbered(self._listed)

    def number(self, value: str) -> int:
        """What stands for the value in the binary form."""
        return sum(self.numbers[word] for word in value.split("|"))

    def requirements(self, value: str) -> list[str]:
        return [needed for word in value.split("|") for needed in self._needs.get(word, "").split()]

    def read_value(self, parser: Parser) -> str:
        start, word = parser.pos, parser.read_key(f"a {self._noun}")
        return self._checked(word, parser, start)

    def _checked(self, word: str, parser: Parser, pos: int) -> str:
        if word not in self.cases:
            raise parser.error(f"unknown {self._noun} '{word}'{did_you_mean(word, self.cases)}", pos)
        return word

    @property
    def _noun(self) -> str:
        return self.name.removeprefix("spirv.").replace("_", " ")

    def read(self, parser: Parser) -> Attribute:
        if self.is_quoted or self.bare_in_ops:
            return self.encode(self.read_value(parser))
        start, is_new = parser.pos, parser.peek("<") or parser.peek("#")
        attribute = super().read(parser) if is_new else self.encode(self.read_value(parser))
        parser.saw(self.bracketed_since, is_new, start)
        return attribute

    def spell(self, attribute: EnumAttr) -> str:
        was_quoted = self.bracketed_since is not ENUM_ATTRIBUTES and not current_edition().has(self.bracketed_since)
        if self.is_quoted or was_quoted:
            return quote(attribute.word)
        return super().spell(attribute) if current_edition().has(ENUM_ATTRIBUTES) else spell_key(attribute.word)

    def _value_of(self, number: int) -> str | None:
        return next((word for word, other in self.numbers.items() if other == number), None)

    def _from_number(self, old: Attribute) -> Attribute | None:
        value = self._value_of(old.value) if isinstance(old, IntegerAttr) else None
        return self.encode(value) if value else None

    def _to_number(self, attribute: Any) -> Attribute:
        return IntegerAttr(self.number(attribute.word), i32)


class BitWords(Words):
    """A set of bits, shown on the op as one string: `"None"`, or `"Volatile|Aligned"`."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return numbered(self._listed, after=lambda bit: bit * 2 or 1)

    def encode(self, value: str) -> EnumAttr:
        words = value.split("|")
        return EnumAttr(self.name, "|".join(case for case in self.cases[1:] if case in words) or "None")

    def read_value(self, parser: Parser) -> str:
        start, words = parser.pos, parser.read_key(f"a {self._noun}").split("|")
        while parser.accept("|"):
            words.append(parser.read_keyword())
        return "|".join(self._checked(word.strip(), parser, start) for word in words)

    def _value_of(self, number: int) -> str | None:
        value = "|".join(word for word, bit in self.numbers.items() if number & bit) or "None"
        return value if self.number(value) == number else None
