"""The options of passes: how a parameter declares one, and how its value is read and written."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from pyopt.editions import Change, Edition

T = TypeVar("T")
_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}


class Auto(NamedTuple):
    """The default of an option that follows the input's edition. It is settled once, before the first pass runs."""

    settle: Callable[[Edition], object]


def auto(change: Change, *, before: T, since: T) -> T:
    """The default `auto`, for behaviour that upstream changed. It is typed as what the pass will get."""
    return Auto(lambda edition: since if edition.has(change) else before)  # type: ignore[return-value]


def parse_boolean(text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise ValueError(text)
    return _BOOLEANS[text.lower()]


class Option(NamedTuple):
    """`type` is `bool`, `int`, `float`, `str`, a `Literal` of strings, or a tuple of any number of one of these."""

    name: str
    type: Any
    default: object
    help: str

    @classmethod
    def declared(cls, parameter: str, annotation: Any, default: object) -> "Option":
        type, help = get_args(annotation)[:2] if get_origin(annotation) is Annotated else (annotation, "")
        if not _is_option_type(type):
            raise TypeError(
                f"the option '{parameter}' must be a bool, int, float, str, Literal of strings or tuple[X, ...]"
            )
        return cls(parameter.replace("_", "-"), type, default, str(help))

    @property
    def parameter(self) -> str:
        return self.name.replace("-", "_")

    @property
    def metavar(self) -> str:
        return "auto|" * isinstance(self.default, Auto) + _describe(self.type)

    def parse(self, text: str) -> object:
        return self.default if text == "auto" and isinstance(self.default, Auto) else _parse(self.type, text)

    @staticmethod
    def spell(value: object) -> str:
        if isinstance(value, Auto):
            return "auto"
        if isinstance(value, tuple):
            return ",".join(map(Option.spell, value))
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return f"{{{text}}}" if " " in text else text


def _is_option_type(type: Any) -> bool:
    if get_origin(type) is tuple:
        return get_args(type)[1:] == (...,) and _is_option_type(get_args(type)[0])
    if get_origin(type) is Literal:
        return all(isinstance(choice, str) for choice in get_args(type))
    return type in (bool, int, float, str)


def _describe(type: Any) -> str:
    if get_origin(type) is tuple:
        return f"{_describe(get_args(type)[0])},..."
    return "|".join(get_args(type)) if get_origin(type) is Literal else str(type.__name__)


def _parse(type: Any, text: str) -> object:
    if get_origin(type) is tuple:
        return tuple(_parse(get_args(type)[0], item.strip()) for item in text.split(",")) if text else ()
    if get_origin(type) is Literal:
        return get_args(type)[get_args(type).index(text)]
    return parse_boolean(text) if type is bool else type(text)
