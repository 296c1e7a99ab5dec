"""Locations that are spelled out with `loc(...)`."""

from pyopt.ir.attributes import Attribute, quote
from pyopt.support.memo import memoized
from pyopt.support.source import Location, Position, position_of


class LocationAttr(Attribute):
    def position(self) -> Position | None:
        """The first place in a file that this location names."""
        return None

    def spell_body(self) -> str:
        raise NotImplementedError

    def alias(self) -> str | None:
        return "#loc"

    def spell(self) -> str:
        return f"loc({self.spell_body()})"

    @property
    def nested(self) -> str:
        """The text inside another `loc(...)`: this one's alias, or its body."""
        return LocationBody(self).text


class LocationBody(Attribute):
    """Stands for a location where the text has no `loc(...)` of its own around it."""

    location: LocationAttr

    def depends_on_style(self) -> bool:
        return True

    def spell(self) -> str:
        return self.location.spell_body()


class UnknownLocation(LocationAttr):
    def spell_body(self) -> str:
        return "unknown"


class FileLocation(LocationAttr):
    file: str
    line: int
    column: int
    end: tuple[int, int] | None = None

    def position(self) -> Position:
        return Position(self.file, self.line, self.column)

    def spell_body(self) -> str:
        start = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end is None or self.end == (self.line, self.column):
            return start
        return f"{start} to {'' if self.end[0] == self.line else self.end[0]}:{self.end[1]}"


class NameLocation(LocationAttr):
    name: str
    child: LocationAttr = UnknownLocation()

    def position(self) -> Position | None:
        return self.child.position()

    def spell_body(self) -> str:
        return quote(self.name) + ("" if self.child is UnknownLocation() else f"({self.child.nested})")


class CallSiteLocation(LocationAttr):
    callee: LocationAttr
    caller: LocationAttr

    @memoized  # parts may be shared, so that there are exponentially many paths to them
    def position(self) -> Position | None:
        return self.callee.position() or self.caller.position()

    def spell_body(self) -> str:
        return f"callsite({self.callee.nested} at {self.caller.nested})"


class FusedLocation(LocationAttr):
    parts: tuple[LocationAttr, ...]
    metadata: Attribute | None = None

    @memoized
    def position(self) -> Position | None:
        return next(filter(None, (part.position() for part in self.parts)), None)

    def spell_body(self) -> str:
        metadata = f"<{self.metadata.text}>" if self.metadata else ""
        return f"fused{metadata}[{', '.join([part.nested for part in self.parts])}]"


def fuse(parts: list[LocationAttr], metadata: Attribute | None = None) -> LocationAttr:
    """Joins locations, without the unknown and the repeated ones."""
    kept: dict[LocationAttr, None] = {}
    for part in parts:
        kept |= dict.fromkeys(part.parts if isinstance(part, FusedLocation) and part.metadata is metadata else [part])
    kept.pop(UnknownLocation(), None)
    if metadata is None and len(kept) <= 1:
        return next(iter(kept), UnknownLocation())
    return FusedLocation(tuple(kept) or (UnknownLocation(),), metadata)


def location_attr(location: Location) -> LocationAttr:
    if isinstance(location, LocationAttr):
        return location
    position = position_of(location)
    return FileLocation(*position) if position else UnknownLocation()
