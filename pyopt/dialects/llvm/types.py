"""The types that LLVM has beyond builtin integers, floats and 1-D vectors."""

import re
from collections.abc import Iterable
from typing import Self

from pyopt.editions import Change
from pyopt.ir import registry
from pyopt.ir.attributes import quote
from pyopt.ir.constraints import Constraint, SignlessInteger, instance_of
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, Type
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.type_reader import starts_type

OPAQUE_POINTERS = Change("2022-03-16", "LLVM pointers may leave out the type that they point to")
ONLY_OPAQUE_POINTERS = Change("2023-10-30", "LLVM pointers without the type that they point to")

_FLOAT_NAMES = ("f16", "bf16", "f32", "f64", "f80", "f128", "!llvm.ppc_fp128")
_STRUCT_REFERENCE = re.compile(r'struct<(?="[^"]*">)')


class LlvmType(DialectType):
    """Inside another such type, it is written without `!llvm.`."""


def _read_nested(parser: Parser) -> Type:
    if parser.match(_STRUCT_REFERENCE):
        identifier = parser.read_string()
        parser.expect(">")
        return StructReference(identifier)
    keyword = parser.peek_keyword()
    if keyword and (read := registry.readers.get(f"!llvm.{keyword}")):
        parser.expect(keyword)
        nested = parser.nested(read)
        assert isinstance(nested, Type)
        return nested
    return parser.read_type()


def _spell_nested(types: Iterable[Type]) -> str:
    return ", ".join([type.text.removeprefix("!llvm.") for type in types])


def _check_member(type: Type, container: str) -> None:
    if isinstance(type, VoidType | FuncType):
        raise ValueError(f"invalid {container} element type: '{type}'")


class VoidType(LlvmType, name="llvm.void"):
    """What a function returns if it returns nothing."""


class PairOfDoublesType(LlvmType, name="llvm.ppc_fp128"):
    """PowerPC's wide float, the sum of two `f64`."""

    def fits_in_vector(self) -> bool:
        return True


class TokenType(LlvmType, name="llvm.token"):
    """A value whose origin is always known."""


class LabelType(LlvmType, name="llvm.label"):
    """The type of a block."""


class MetadataType(LlvmType, name="llvm.metadata"):
    """The type of metadata that is passed to an intrinsic."""


class TargetType(LlvmType, name="llvm.target"):
    """A type that only a target knows, with types and then integers as parameters."""

    identifier: str
    types: tuple[Type, ...]
    integers: tuple[int, ...]

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        identifier, types, integers = parser.read_string(), list[Type](), list[int]()
        while parser.accept(","):
            if integers or not starts_type(parser):
                integers.append(parser.read_integer())
            else:
                types.append(parser.read_type())
        parser.expect(">")
        return cls(identifier, tuple(types), tuple(integers))

    def spell_body(self) -> str:
        return f"<{', '.join([quote(self.identifier), *[it.text for it in self.types], *map(str, self.integers)])}>"


class StructReference(LlvmType):
    """`struct<"name">`, by which a struct refers to itself."""

    full_name = "llvm.struct"

    identifier: str

    def spell_body(self) -> str:
        return f"<{quote(self.identifier)}>"


class PointerType(LlvmType, name="llvm.ptr"):
    """A pointer into a numbered address space. Only older text has a `pointee`."""

    space: int = 0
    pointee: Type | None = None

    def settle(self) -> None:
        if not 0 <= self.space < 1 << 32:
            raise ValueError("an address space must fit in 32 unsigned bits")

    def fits_in_vector(self) -> bool:
        return True

    def to(self, pointee: Type) -> "PointerType":
        """A pointer to `pointee` in the same space. An opaque pointer already is one."""
        return PointerType(self.space, pointee) if self.pointee else self

    @classmethod
    def read(cls, parser: Parser) -> Self:
        if not parser.accept("<"):
            return cls()
        space, pointee = parser.accept_integer(), None
        if space is None:
            parser.saw(ONLY_OPAQUE_POINTERS, False)
            pointee = _read_nested(parser)
            space = parser.read_integer() if parser.accept(",") else 0
        parser.expect(">")
        return cls(space, pointee)

    def spell_body(self) -> str:
        parts = [_spell_nested([self.pointee])] if self.pointee else []
        parts += [str(self.space)] if self.space else []
        return f"<{', '.join(parts)}>" if parts else ""


class ArrayType(LlvmType, name="llvm.array"):
    """A fixed number of elements of one type."""

    size: int
    element: Type

    def settle(self) -> None:
        if self.size < 0:
            raise ValueError("an array's size can't be negative")
        _check_member(self.element, "array")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        size = parser.read_integer()
        parser.expect("x")
        element = _read_nested(parser)
        parser.expect(">")
        return cls(size, element)

    def spell_body(self) -> str:
        return f"<{self.size} x {_spell_nested([self.element])}>"


class StructType(LlvmType, name="llvm.struct"):
    """Members of any types. A struct with an `identifier` may be opaque, which is to have `None` as members."""

    members: tuple[Type, ...] | None
    packed: bool = False
    identifier: str | None = None

    def settle(self) -> None:
        for member in self.members or ():
            _check_member(member, "struct")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        identifier = parser.read_string() if parser.peek('"') else None
        if identifier is not None:
            parser.expect(",")
        if identifier is not None and parser.accept("opaque"):
            packed, members = False, None
        else:
            packed, members = parser.accept("packed"), tuple(parser.read_list("(", lambda: _read_nested(parser)))
        parser.expect(">")
        return cls(members, packed, identifier)

    def spell_body(self) -> str:
        head = "" if self.identifier is None else f"{quote(self.identifier)}, "
        body = "opaque" if self.members is None else f"{'packed ' * self.packed}({_spell_nested(self.members)})"
        return f"<{head}{body}>"


class FuncType(LlvmType, name="llvm.func"):
    """A function's type. There is exactly one result, which may be void."""

    result: Type
    inputs: tuple[Type, ...]
    is_variadic: bool = False

    def settle(self) -> None:
        for type in self.inputs:
            _check_member(type, "function argument")

    @property
    def results(self) -> tuple[Type, ...]:
        return () if isinstance(self.result, VoidType) else (self.result,)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        result = _read_nested(parser)
        listed = parser.read_list("(", lambda: None if parser.accept("...") else _read_nested(parser))
        parser.expect(">")
        if None in listed[:-1]:
            raise ValueError("'...' must end the argument list")
        return cls(result, tuple(filter(None, listed)), None in listed)

    def spell_body(self) -> str:
        inputs = ", ".join(filter(None, [_spell_nested(self.inputs), "..." * self.is_variadic]))
        return f"<{_spell_nested([self.result])} ({inputs})>"


def is_compatible(type: Type) -> bool:
    """Whether LLVM IR has this type."""
    match type:
        case IntegerType():
            return not type.signedness
        case VectorType():
            return type.rank == 1 and is_compatible(type.element)
        case ArrayType():
            return is_compatible(type.element)
        case StructType():
            return all(map(is_compatible, type.members or ()))
        case FuncType():
            return all(map(is_compatible, (type.result, *type.inputs)))
    return isinstance(type, LlvmType) or type.text in _FLOAT_NAMES


def _or_vector_of(scalar: Constraint[Type]) -> Constraint[Type]:
    return LlvmValue.where(f"{scalar.summary} or a 1-D vector of it", lambda type: scalar.accepts(type.scalar))


LlvmValue: Constraint[Type] = Constraint(
    "LLVM dialect-compatible type", lambda type: is_compatible(type) and not isinstance(type, VoidType | FuncType)
)
Pointer = instance_of(PointerType, "LLVM pointer type")
LlvmVector = instance_of(VectorType, "vector").where("LLVM dialect-compatible vector type", is_compatible)
Aggregate = (instance_of(StructType, "struct") | instance_of(ArrayType, "array")).where(
    "LLVM aggregate type", is_compatible
)
Integers = _or_vector_of(SignlessInteger)
Booleans = _or_vector_of(SignlessInteger.where("i1", lambda type: type.width == 1))
Floats = _or_vector_of(Constraint("floating-point LLVM type", lambda type: type.text in _FLOAT_NAMES))
Pointers = _or_vector_of(Pointer)
