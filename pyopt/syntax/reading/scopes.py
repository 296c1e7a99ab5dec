"""The names of values and blocks while a file is read."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.locations import LocationAttr
from pyopt.ir.types import Type
from pyopt.syntax.reading.scanner import Scanner


class Use(NamedTuple):
    """A value's name in the text, such as `%r#1`, before its type is known."""

    name: str
    pos: int


class LaterLocation(NamedTuple):
    """`loc(#name)`, where the alias may be defined at the end of the file."""

    name: str
    pos: int


class NamedArgument(NamedTuple):
    """An argument of a region that the op's syntax names ahead of the `{`."""

    use: Use
    type: Type
    attributes: DictAttr = NO_ATTRIBUTES
    location: LocationAttr | LaterLocation | None = None


class ValueScope:
    """`defined` is in order of definition, so leaving a region just drops its newest entries."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.defined: dict[str, Value] = {}
        self.awaited: dict[str, tuple[Value, int]] = {}  # stand-ins for values used before their definition

    def resolve(self, use: Use, type: Type) -> Value:
        name = use.name.removesuffix("#0")
        value = self.defined.get(name)
        if value is None:
            if "#" in name and name.partition("#")[0] in self.defined:
                raise self.scanner.error(f"reference to invalid result number in '{name}'", use.pos)
            value, _ = self.awaited.setdefault(name, (Value(type, Block(), 0), use.pos))
        if value.type is not type:
            message = f"use of value '{use.name}' expects different type than prior uses: '{type}' vs '{value.type}'"
            error = self.scanner.error(message, use.pos)
            raise error.note(value.location, "prior use here") if value.location else error
        return value

    def define(self, name: str, value: Value, pos: int) -> None:
        if name in self.defined:
            error = self.scanner.error(f"redefinition of SSA value '{name}'", pos)
            raise error.note(self.defined[name].location, "previously defined here")
        self.defined[name] = value
        if name in self.awaited:
            stand_in, used_at = self.awaited.pop(name)
            if stand_in.type is not value.type:
                error = self.scanner.error(f"definition of SSA value '{name}' has type '{value.type}'", pos)
                raise error.note(self.scanner.location(used_at), f"previously used here with type '{stand_in.type}'")
            stand_in.replace_uses(value)

    def define_group(self, use: Use, results: Sequence[Value]) -> None:
        """Defines `%r` and, if there are several results, `%r#0`, `%r#1` and so on."""
        self.define(use.name, results[0], use.pos)
        for number, result in enumerate(results) if len(results) > 1 else ():
            self.define(f"{use.name}#{number}", result, use.pos)

    def forget_all_but(self, count: int) -> None:
        if not count:
            self.defined.clear()
        forget_newest = self.defined.popitem
        for _ in range(len(self.defined) - count):
            forget_newest()

    def finish(self) -> None:
        for name, (_, pos) in self.awaited.items():
            raise self.scanner.error(f"use of undeclared SSA value name '{name}'", pos)


class BlockScope:
    """The labels of one region."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.blocks: dict[str, Block] = {}
        self.awaited: dict[str, int] = {}

    def resolve(self, label: str, pos: int) -> Block:
        if label not in self.blocks:
            self.blocks[label], self.awaited[label] = Block(), pos
        return self.blocks[label]

    def define(self, label: str, pos: int) -> Block:
        block = self.resolve(label, pos)
        if self.awaited.pop(label, None) is None:
            raise self.scanner.error(f"redefinition of block '{label}'", pos)
        return block

    def finish(self) -> None:
        for label, pos in self.awaited.items():
            raise self.scanner.error(f"reference to an undefined block '{label}'", pos)
