"""Finds ops by name, interface, attributes and types, and says which came closest if none fits."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from pyopt.dialects.transform import NamedSequence
from pyopt.ir import registry
from pyopt.ir.attributes import Attribute
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import Type
from pyopt.support.diagnostics import Diagnostic
from pyopt.support.source import Location
from pyopt.syntax.op_names import suggest_op

_MOST_SHOWN = 3


def inner_first(root: Op) -> list[Op]:
    """`root` and all ops in it, each after those nested in it."""
    found, pending = [], [root]
    while pending:
        found.append(op := pending.pop())
        pending += [inner for region in op.regions for block in region.blocks for inner in block]
    return found[::-1]


class Search(NamedTuple):
    """What an op must have. One type in `operand_types` stands for all operands."""

    names: Sequence[str] | None = None
    kind: type[Op] = Op
    attributes: Mapping[str, Attribute] = {}
    result_type: Type | None = None
    operand_types: Sequence[Type] | None = None

    def find(self, root: Op) -> list[Op]:
        return [op for op in inner_first(root) if not any(self._differences(op))]

    def _differences(self, op: Op) -> Iterator[str]:
        if self.names is not None and op.name not in self.names:
            yield "has another name"
        if not isinstance(op, self.kind):
            yield f"is no {self.kind.__name__} op"
        for key, wanted in self.attributes.items():
            if (found := _attribute(op, key)) is not wanted:
                yield f"has {key} = {found}" if found else f"has no attribute '{key}'"
        if self.result_type and op.result_types != (self.result_type,):
            yield f"gives ({_listed(op.result_types)})"
        if (types := self.operand_types) is not None:
            wanted_types = tuple(types) * (len(op.operands) if len(types) == 1 else 1)
            if op.operand_types != wanted_types:
                yield f"takes ({_listed(op.operand_types)})"

    def explain(self, root: Op, location: Location) -> Diagnostic:
        """A note that says what was looked for, with one for each of the ops that came closest."""
        unknown = [name for name in self.names or () if not registry.find_op(name)]
        hint = f"; pyopt has no op '{unknown[0]}'{suggest_op(unknown[0])}" if unknown else ""
        miss = Diagnostic("note", location, f"this found no {self._wanted()} in '{root.written_name}'{hint}")
        script = {op for sequence in root.walk(NamedSequence) for op in sequence.walk()}
        scored = [(self._likeness(op), op) for op in root.walk()[1:] if op not in script]
        shown: dict[str, Op] = {}
        for likeness, op in sorted(scored, key=lambda pair: -pair[0]):
            if likeness > 0 and len(shown) < _MOST_SHOWN:
                shown.setdefault(f"'{op.written_name}' comes close, but {' and '.join(self._differences(op))}", op)
        for message, op in shown.items():
            miss.note(op.location, message)
        return miss

    def _wanted(self) -> str:
        names = " or ".join(f"'{name}'" for name in self.names or ())
        conditions = [f"{key} = {value}".removesuffix(" = unit") for key, value in self.attributes.items()]
        conditions += [f"result type {self.result_type}"] if self.result_type else []
        conditions += [] if self.operand_types is None else [f"operand types ({_listed(self.operand_types)})"]
        noun = names or f"{self.kind.__name__} op".removeprefix("Op ")
        return noun + " with " * bool(conditions) + " and ".join(conditions)

    def _likeness(self, op: Op) -> float:
        """Positive for an op that is worth showing. Its name counts most."""
        asked = (self.kind is not Op) + len(self.attributes) + bool(self.result_type) + (self.operand_types is not None)
        has_name = self.names is None or op.name in self.names
        met = asked - len(list(self._differences(op))) + (not has_name)
        if self.names is None:
            return met + sum(key in op.attributes for key in self.attributes) + isinstance(op, Tileable) / 2
        relatives = [name for name in self.names if name.partition(".")[0] == op.dialect and op.results + op.regions]
        spelling = max((SequenceMatcher(None, name[:100], op.name).ratio() for name in self.names), default=0)
        return 100 * has_name + (met + spelling) * (bool(relatives) or spelling > 0.7 or met > 0)


def _attribute(op: Op, key: str) -> Attribute | None:
    """An op doesn't keep a declared attribute that has its default."""
    field = op.declaration.attribute_keys.get(key)
    return op.attributes.get(key) or (field.default_attribute if field and field.arity == "one" else None)


def _listed(types: Sequence[Type]) -> str:
    return ", ".join(map(str, types))
