"""The base of types and attributes: immutable values of which only one copy exists."""

import re
from itertools import repeat
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform

from pyopt.editions import LATEST, Edition, current_edition
from pyopt.support.memo import lazy

_pool: dict[tuple[object, ...], Any] = {}


@dataclass_transform(eq_default=False)
class Interned:
    """Subclasses list their fields as annotations. Equal fields give the same object, so compare with `is`."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        own = [name for name, hint in cls.__annotations__.items() if "ClassVar" not in str(hint)]
        cls.__match_args__ = tuple(dict.fromkeys([*cls.__match_args__, *own]))  # type: ignore[misc]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if kwargs:
            return cls(*args, *cls._remaining_fields(len(args), kwargs))
        found: Any = _pool.get(key := (cls, *args))
        if found is None:
            names = cls.__match_args__
            if len(args) != len(names):
                found = cls(*args, *cls._remaining_fields(len(args), {}))
            else:
                found = object.__new__(cls)
                for position, name in enumerate(names):
                    setattr(found, name, args[position])
                if cls.settle is not Interned.settle:
                    found.settle()
                    found = _pool.setdefault((cls, *map(getattr, repeat(found), names)), found)
            found = _pool.setdefault(key, found)
        return found  # type: ignore[no-any-return]

    @classmethod
    def _remaining_fields(cls, given: int, named: dict[str, object]) -> list[object]:
        if given > len(cls.__match_args__):
            raise TypeError(f"the fields of {cls.__name__} are: {', '.join(cls.__match_args__)}")
        names = cls.__match_args__[given:]
        if named and (unknown := named.keys() - names):
            raise TypeError(f"{cls.__name__} has no field {min(unknown)!r}")
        return [named[name] if name in named else getattr(cls, name) for name in names]

    def settle(self) -> None:
        """Brings the fields of a new value into normal form, or raises `ValueError` with the reason."""

    def replace(self, **changes: object) -> Self:
        return type(self)(**{name: getattr(self, name) for name in self.__match_args__} | changes)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)


class Style(NamedTuple):
    """What the spelling of a type or attribute may depend on."""

    edition: Edition = LATEST
    elide_above: int | None = None
    hex_above: int | None = None


# Aliases and styles are known only once a whole module is printed. So the cached text of a value that
# depends on them is a mark: a control character, which no spelling contains, and an index into `marked`.
MARK = "\0"
marked: list["Spelled"] = []
_MARKS = re.compile(MARK + r"(\d+);")


class Spelled(Interned):
    """A type or an attribute. Printers use `text`; `str()` gives the self-contained form for messages."""

    def spell(self) -> str:
        """The text of this value, built from the `text` of its parts."""
        raise NotImplementedError

    def spell_in(self, style: Style) -> str:
        """Replaces `spell` for values that say they `depend_on_style`."""
        return self.spell()

    def depends_on_style(self) -> bool:
        return False

    def alias(self) -> str | None:
        """The name under which the printer hoists this value out of the module, such as `#map`."""
        return None

    @lazy
    def text(self) -> str:
        if not (self.depends_on_style() or self.alias()):
            return self.spell()
        marked.append(self)
        return f"{MARK}{len(marked) - 1};"

    def __str__(self) -> str:
        return expand_marks(self.text, Style(current_edition()))

    __repr__ = __str__


def expand_marks(text: str, style: Style) -> str:
    while MARK in text:
        text = _MARKS.sub(lambda mark: marked[int(mark[1])].spell_in(style), text)
    return text
