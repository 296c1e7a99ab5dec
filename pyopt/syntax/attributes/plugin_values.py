"""The bases of the types and attributes that plug-ins define. Their syntax follows from their annotations."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal, Self, get_args, get_origin, get_type_hints

from pyopt.editions.names import meanings
from pyopt.ir import registry
from pyopt.ir.attributes import Attribute, StringAttr, spell_key
from pyopt.ir.fields import AttrConstraint
from pyopt.ir.types import Type
from pyopt.support.diagnostics import UsageError
from pyopt.syntax.attributes.constraints import BoolKind, I64Kind, InstanceKind, ListKind, StringKind, TypeKind
from pyopt.syntax.attributes.dialect_values import DialectAttr, DialectType, DialectValue
from pyopt.syntax.reading.parser import Parser

_PLAIN_KINDS: dict[object, AttrConstraint[Any]] = {int: I64Kind, bool: BoolKind, str: StringKind}


class _PluginValue(DialectValue):
    _kinds: ClassVar[dict[str, AttrConstraint[Any]]] = {}  # of its fields

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            _check_name(cls, name)
            registry.plugin_dialects[name.partition(".")[0]] = None
        super().__init_subclass__(name)
        fields: tuple[str, ...] = cls.__match_args__
        if taken := [field for field in fields if hasattr(PluginType, field) or hasattr(PluginAttr, field)]:
            raise TypeError(f"a field can't be called '{taken[0]}', which is a member of every type or attribute")
        hints = get_type_hints(cls, localns={cls.__name__: cls}) if fields else {}
        cls._kinds = {field: _kind_of(hints[field], field) for field in fields}

    def verify(self) -> None:
        """Raises `ValueError`, with the reason, if the fields don't fit together."""

    def settle(self) -> None:
        for field, kind in self._kinds.items():
            attribute = kind.encode(given := getattr(self, field))
            if not (isinstance(attribute, Attribute) and kind.accepts(attribute)):
                raise ValueError(f"the field '{field}' of '{self.sigil}{self.full_name}' can't be {given!r}")
            setattr(self, field, kind.decode(attribute))
        self.verify()

    @classmethod
    def read(cls, parser: Parser) -> Self:
        fields: list[object] = []
        for kind in cls._kinds.values():
            parser.expect("," if fields else "<")
            start, attribute = parser.pos, kind.read(parser)
            if not kind.accepts(attribute):
                raise parser.error(f"expected {kind.summary}, but got '{attribute}'", start)
            fields.append(kind.decode(attribute))
        if fields:
            parser.expect(">")
        return cls(*fields)

    def spell_body(self) -> str:
        fields = [kind.spell(kind.encode(getattr(self, field))) for field, kind in self._kinds.items()]
        return f"<{', '.join(fields)}>" if fields else ""


class PluginType(_PluginValue, DialectType):
    """The base of a plug-in's types. The annotated fields are the parameters, so this is `!fixed.number<8, i32>`:

    class Number(declare.DialectType, name="fixed.number"):
        fraction_bits: int
        storage: pyopt.IntegerType

    The methods are for `--check-semantics`, and all are optional. A value is the object that meanings take and give.
    """

    def make_value(self, draw: Callable[[Type], Any]) -> Any:
        """An input for a trial. `draw(type)` gives a seeded value of another type, and is its only source of chance."""
        raise NotImplementedError

    def same_values(self, old: Any, new: Any) -> bool:
        """Whether a changed function may give `new` where the original gave `old`."""
        raise NotImplementedError

    def lower_value(self, value: Any, type: Type) -> Any:
        """What stands for the value once a conversion has turned this type into `type`."""
        raise NotImplementedError

    def raise_value(self, lowered: Any, type: Type) -> Any:
        """The reverse of `lower_value`."""
        raise NotImplementedError


class PluginAttr(_PluginValue, DialectAttr):
    """The base of a plug-in's attributes. The annotated fields are the parameters, so this is `#fixed.rounding<up>`:

    class Rounding(declare.DialectAttr, name="fixed.rounding"):
        direction: Literal["down", "up"]
    """


def _check_name(kind: type[DialectValue], name: str) -> None:
    """A name is taken if any edition has it. The same class may come again, as when a notebook's cell runs twice."""
    if "." not in name or not all(part.isidentifier() and part.isascii() for part in name.split(".")):
        raise UsageError(f"the name of a type or attribute has the form 'dialect.name', unlike '{name}'")
    for known_name in [name, *(meaning.name for meaning in meanings(name))]:
        registry.load_dialect(known_name.partition(".")[0])
        if read := registry.readers.get(kind.sigil + known_name):
            owner = _origin(getattr(read, "__self__", None))
            if owner != _origin(kind):
                raise UsageError(f"'{kind.sigil}{name}' is already defined by {owner}")


def _origin(kind: object) -> str:
    if isinstance(kind, type) and issubclass(kind, _PluginValue):
        return f"{kind.__module__}.{kind.__qualname__}"
    return "pyopt"


def _kind_of(hint: Any, field: str) -> AttrConstraint[Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _PLAIN_KINDS:
        return _PLAIN_KINDS[hint]
    if origin is tuple and arguments[1:] == (...,):
        return ListKind(_kind_of(arguments[0], field))
    if origin is Literal and all(isinstance(word, str) for word in arguments):
        return _WordKind(arguments)
    if isinstance(hint, type) and issubclass(hint, Type):
        return TypeKind(hint, hint.__name__)
    if isinstance(hint, type) and issubclass(hint, Attribute):
        return InstanceKind(hint, hint.__name__)
    raise TypeError(
        f"the field '{field}' must be a bool, int, str, Literal of strings, Type, Attribute or tuple[X, ...]"
    )


class _WordKind(AttrConstraint[str]):
    """One of a few strings, written without quotes."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words, self.summary = words, f"one of {', '.join(words)}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, StringAttr) and attribute.value in self.words

    def decode(self, attribute: StringAttr) -> str:
        return attribute.value

    def encode(self, value: str) -> Attribute:
        return StringAttr(value)

    def read(self, parser: Parser) -> Attribute:
        return StringAttr(parser.read_key(self.summary))

    def spell(self, attribute: StringAttr) -> str:
        return spell_key(attribute.value)
