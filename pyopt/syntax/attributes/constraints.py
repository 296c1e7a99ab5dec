"""The kinds of attribute that ops commonly declare. Each shows on the op as a plain Python value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pyopt.editions import Change
from pyopt.editions.history import DENSE_ARRAYS
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    IntegerAttr,
    StringAttr,
    SymbolRef,
    TypeAttr,
    TypedAttr,
    quote,
    spell_number,
    spell_symbol,
)
from pyopt.ir.elements import DenseAttr
from pyopt.ir.fields import AttrConstraint, OlderForm
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import IndexType, IntegerType, Type, i1, i32, i64, index
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.reading.attribute_reader import read_array_element

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

A = TypeVar("A", bound=Attribute)
P = TypeVar("P")
T = TypeVar("T", bound=Type)

DYNAMIC = -(1 << 63)  # how an array of integers marks an entry that an operand gives
_LONGEST_LIST = 1 << 16  # a splat of any length is short in the text


class InstanceKind(AttrConstraint[A]):
    """Any attribute of one class, shown as itself. A dialect's own is written without its name."""

    def __init__(self, kind: type[A], summary: str, where: Callable[[A], bool] = lambda _: True) -> None:
        self.kind, self.summary, self.where = kind, summary, where

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, self.kind) and self.where(attribute)

    def read(self, parser: Parser) -> Attribute:
        if issubclass(self.kind, DialectAttr) and not parser.peek("#"):
            return parser.nested(self.kind.read)
        return parser.read_attribute()

    def spell(self, attribute: A) -> str:
        is_implied = issubclass(self.kind, DialectAttr)
        return attribute.spell_body() if is_implied and isinstance(attribute, DialectAttr) else attribute.text


class IntegerKind(AttrConstraint[int]):
    def __init__(self, type: IntegerType | IndexType, least: int | None = None) -> None:
        self.type, self.least = type, least
        self.summary = f"{type} attribute" + ("" if least is None else f" whose minimum value is {least}")

    def accepts(self, attribute: Attribute) -> bool:
        if not isinstance(attribute, IntegerAttr) or attribute.type is not self.type:
            return False
        return self.least is None or attribute.value >= self.least

    def decode(self, attribute: IntegerAttr) -> int:
        return attribute.value

    def encode(self, value: int) -> Attribute:
        return IntegerAttr(value, self.type)

    def read(self, parser: Parser) -> Attribute:
        return parser.read_attribute(self.type)

    def spell(self, attribute: IntegerAttr) -> str:
        return spell_number(attribute.value, self.type)


class _AlignmentKind(IntegerKind):
    def __init__(self) -> None:
        super().__init__(i64, least=1)
        self.summary = "i64 attribute whose value is a positive power of two"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, IntegerAttr) and super().accepts(attribute) and attribute.value.bit_count() == 1


class _BoolKind(AttrConstraint[bool]):
    summary = "bool attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, IntegerAttr) and attribute.type is i1

    def decode(self, attribute: IntegerAttr) -> bool:
        return bool(attribute.value)

    def encode(self, value: bool) -> Attribute:
        return IntegerAttr(int(value), i1)


class _UnitKind(AttrConstraint[bool]):
    """Declare with `optional_attribute(UnitKind, default=False)`."""

    summary = "unit attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return attribute is UNIT

    def decode(self, attribute: Attribute) -> bool:
        return True

    def encode(self, value: bool) -> Attribute | None:
        return UNIT if value else None


class _StringKind(AttrConstraint[str]):
    summary = "string attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, StringAttr)

    def decode(self, attribute: StringAttr) -> str:
        return attribute.value

    def encode(self, value: str) -> Attribute:
        return StringAttr(value, None)

    def read(self, parser: Parser) -> Attribute:
        return StringAttr(parser.read_string())

    def spell(self, attribute: StringAttr) -> str:
        return quote(attribute.value)


class _SymbolNameKind(_StringKind):
    """The name that an op defines: a string, written `@name`."""

    def read(self, parser: Parser) -> Attribute:
        return StringAttr(parser.read_symbol_name())

    def spell(self, attribute: StringAttr) -> str:
        return spell_symbol(attribute.value)


class _FlatRefKind(AttrConstraint[str]):
    summary = "flat symbol reference attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, SymbolRef) and not attribute.nested

    def decode(self, attribute: SymbolRef) -> str:
        return attribute.root

    def encode(self, value: str) -> Attribute:
        return SymbolRef(value)


class TypeKind(AttrConstraint[T]):
    def __init__(self, kind: type[T], summary: str) -> None:
        self.kind, self.summary = kind, f"type attribute of {summary}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, TypeAttr) and isinstance(attribute.value, self.kind)

    def decode(self, attribute: Any) -> T:
        type: T = attribute.value
        return type

    def encode(self, value: T) -> Attribute:
        return TypeAttr(value)


class ListKind(AttrConstraint[tuple[P, ...]]):
    """`[a, b]`, where each item is of one kind."""

    def __init__(self, item: AttrConstraint[P]) -> None:
        self.item, self.summary = item, f"array of {item.summary}"
        if older := item.older:
            self.older = OlderForm(
                older.change, lambda array: _each(array, older.upgrade), lambda array: _each(array, older.downgrade)
            )

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ArrayAttr) and all(map(self.item.accepts, attribute.items))

    def decode(self, attribute: ArrayAttr) -> tuple[P, ...]:
        return tuple(map(self.item.decode, attribute.items))

    def encode(self, value: tuple[P, ...]) -> Attribute:
        return ArrayAttr(tuple([self.item.encode(item) or UNIT for item in value]))


def _each(array: Attribute, convert: Callable[[Attribute], Attribute | None]) -> Attribute | None:
    items = [convert(item) for item in array.items] if isinstance(array, ArrayAttr) else [None]
    return None if None in items else ArrayAttr(tuple(filter(None, items)))


class _ArrayKind(AttrConstraint[P]):
    def __init__(self, element: IntegerType) -> None:
        self.element, self.summary = element, f"{element} dense array attribute"
        self.older = OlderForm(DENSE_ARRAYS, self.upgrade, self.downgrade)

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DenseArrayAttr) and attribute.element is self.element

    def read(self, parser: Parser) -> Attribute:
        values = parser.read_list("[", lambda: read_array_element(parser, self.element))
        return DenseArrayAttr(tuple(values), self.element)

    def spell(self, attribute: DenseArrayAttr) -> str:
        return f"[{attribute.spell_values()}]"

    def upgrade(self, old: Attribute) -> Attribute | None:
        if not isinstance(old, ArrayAttr):
            return None
        values = tuple(item.value for item in old.items if isinstance(item, IntegerAttr))
        return DenseArrayAttr(values, self.element) if len(values) == len(old.items) else None

    def downgrade(self, array: Any) -> Attribute:
        return ArrayAttr(tuple(IntegerAttr(value, self.element) for value in array.values))


class IntegersKind(_ArrayKind[tuple[int, ...]]):
    """`array<i64: 1, 2>`, written `[1, 2]`."""

    def decode(self, attribute: DenseArrayAttr) -> tuple[int, ...]:
        return attribute.values

    def encode(self, value: tuple[int, ...]) -> Attribute:
        return DenseArrayAttr(tuple(map(int, value)), self.element)


class ExtentsKind(_ArrayKind[tuple[int | None, ...]]):
    """The static half of a mixed list. Older text marked the gaps with `old_marker`."""

    def __init__(self, old_marker: int = DYNAMIC) -> None:
        super().__init__(i64)
        self.old_marker = old_marker

    def decode(self, attribute: DenseArrayAttr) -> tuple[int | None, ...]:
        return tuple([None if value == DYNAMIC else value for value in attribute.values])

    def encode(self, value: tuple[int | None, ...]) -> Attribute:
        return DenseArrayAttr(tuple([DYNAMIC if extent is None else extent for extent in value]))

    def upgrade(self, old: Attribute) -> Attribute | None:
        array = super().upgrade(old)
        return _with_marker(array, self.old_marker, DYNAMIC) if isinstance(array, DenseArrayAttr) else None

    def downgrade(self, array: Any) -> Attribute:
        return super().downgrade(_with_marker(array, DYNAMIC, self.old_marker))


def _with_marker(array: DenseArrayAttr, old: int, new: int) -> DenseArrayAttr:
    return DenseArrayAttr(tuple(new if value == old else value for value in array.values))


def i32_array_since(change: Change) -> IntegersKind:
    """An `array<i32>` that was dense elements before the change."""

    def upgrade(old: Attribute) -> Attribute | None:
        if isinstance(old, DenseAttr) and old.type.element is i32 and (old.type.element_count or 0) <= _LONGEST_LIST:
            return DenseArrayAttr(tuple(old.expanded()), i32)
        return None

    def downgrade(array: Any) -> Attribute:
        return DenseAttr(TensorType((len(array.values),), i32), array.values)

    return IntegersKind(i32).replace(older=OlderForm(change, upgrade, downgrade))


AnyKind = InstanceKind(Attribute, "any attribute")
TypedKind = InstanceKind(TypedAttr, "typed attribute")
DenseKind = InstanceKind(DenseAttr, "dense elements attribute")
DictKind = InstanceKind(DictAttr, "dictionary attribute")
MapKind = InstanceKind(AffineMap, "affine map attribute")
SetKind = InstanceKind(IntegerSet, "integer set attribute")
SymbolRefKind = InstanceKind(SymbolRef, "symbol reference attribute")
I32Kind, I64Kind, IndexKind = IntegerKind(i32), IntegerKind(i64), IntegerKind(index)
I32ArrayKind, I64ArrayKind = IntegersKind(i32), IntegersKind(i64)
CaseSegmentsKind = i32_array_since(DENSE_ARRAYS)
OffsetsKind, SizesKind = ExtentsKind(), ExtentsKind(old_marker=-1)
BoolKind, UnitKind = _BoolKind(), _UnitKind()
StringKind, SymbolNameKind, FlatRefKind = _StringKind(), _SymbolNameKind(), _FlatRefKind()
AnyTypeKind = TypeKind(Type, "any type")
AlignmentKind = _AlignmentKind()
