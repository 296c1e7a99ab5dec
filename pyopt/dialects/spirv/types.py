"""SPIR-V's types. Its scalars and vectors are the builtin ones, of the sizes that it has."""

import re
from collections.abc import Iterator
from typing import Self

from pyopt.dialects.spirv.enums import Decoration, MatrixUse, Scope, StorageClass
from pyopt.ir.attributes import Attribute
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IntegerType, ScalarType, Type, bf16, f16, f32, f64
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.reading.parser import Parser

VECTOR_LENGTHS = (2, 3, 4, 8, 16)
_DIMENSION = re.compile(r"(\d{1,18})\s*x", re.ASCII)
_STRUCT_REFERENCE = re.compile(r"!(?:spirv|spv)\.struct<\s*([\w$.]+)\s*>", re.ASCII)


def is_scalar(type: Type) -> bool:
    return type.width in (1, 8, 16, 32, 64) if isinstance(type, IntegerType) else type in (f16, bf16, f32, f64)


def is_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1 or type.is_scalable:
        return False
    return type.shape[0] in VECTOR_LENGTHS and is_scalar(type.element)


def is_spirv_type(type: Type) -> bool:
    return is_scalar(type) or is_vector(type) or isinstance(type, SpirvType)


def lane_count(type: Type) -> int:
    """The length of a vector; any other type has one lane."""
    return type.element_count if isinstance(type, VectorType) else 1


def total_bits(type: Type) -> int:
    """The width of a scalar, or of all the lanes of a vector."""
    assert isinstance(type.scalar, ScalarType), f"{type} is not made of numbers"
    return lane_count(type) * type.scalar.bit_width


class SpirvType(DialectType):
    def requirements(self, storage_class: str | None) -> Iterator[str]:
        raise NotImplementedError


def _check_member(type: Type) -> None:
    if not is_spirv_type(type):
        raise ValueError(f"cannot use '{type}' to compose SPIR-V types")


def _read_dimension(parser: Parser) -> int:
    if found := parser.match(_DIMENSION):
        return int(found[1])
    raise parser.expected("a size followed by 'x'")


def _read_stride_and_end(parser: Parser) -> int | None:
    stride = None
    if parser.accept(","):
        parser.expect("stride", "=")
        if (stride := parser.read_integer()) <= 0:
            raise ValueError("ArrayStride must be greater than zero")
    parser.expect(">")
    return stride


def _spell_stride(stride: int | None) -> str:
    return f", stride={stride}" if stride else ""


class PointerType(SpirvType, name="spirv.ptr"):
    pointee: Type
    storage_class: str

    def settle(self) -> None:
        _check_member(self.pointee)

    def fits_in_vector(self) -> bool:
        return True

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        reference = parser.match(_STRUCT_REFERENCE)
        pointee = StructReference(reference[1]) if reference else parser.read_type()
        parser.expect(",")
        storage_class = StorageClass.read_value(parser)
        parser.expect(">")
        return cls(pointee, storage_class)

    def spell_body(self) -> str:
        return f"<{self.pointee.text}, {self.storage_class}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield from requirements_of(self.pointee, self.storage_class)
        yield from StorageClass.requirements(self.storage_class)


class ArrayType(SpirvType, name="spirv.array"):
    """`stride` is in bytes."""

    element: Type
    count: int
    stride: int | None = None

    def settle(self) -> None:
        _check_member(self.element)
        if self.count < 1:
            raise ValueError("expected array length greater than 0")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        count = _read_dimension(parser)
        return cls(parser.read_type(), count, _read_stride_and_end(parser))

    def spell_body(self) -> str:
        return f"<{self.count} x {self.element.text}{_spell_stride(self.stride)}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        return requirements_of(self.element, storage_class)


class RuntimeArrayType(SpirvType, name="spirv.rtarray"):
    element: Type
    stride: int | None = None

    def settle(self) -> None:
        _check_member(self.element)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        return cls(parser.read_type(), _read_stride_and_end(parser))

    def spell_body(self) -> str:
        return f"<{self.element.text}{_spell_stride(self.stride)}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield "Shader"
        yield from requirements_of(self.element, storage_class)


Decorations = tuple[tuple[str, Attribute | None], ...]


def _read_decoration(parser: Parser) -> tuple[str, Attribute | None]:
    return Decoration.read_value(parser), parser.read_attribute() if parser.accept("=") else None


def _spell_decorations(decorations: Decorations) -> list[str]:
    return [f"{word}={value.text.partition(' : ')[0]}" if value else word for word, value in decorations]


class StructReference(SpirvType):
    """`!spirv.struct<name>`, by which a pointer inside a struct refers to that struct."""

    full_name = "spirv.struct"

    identifier: str

    def spell_body(self) -> str:
        return f"<{self.identifier}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield from ()


class StructType(SpirvType, name="spirv.struct"):
    """`<name, (f32 [0, NonWritable], i32 [4]), Block>`. Either every member has an offset in bytes, or none."""

    members: tuple[Type, ...]
    offsets: tuple[int, ...] = ()
    member_decorations: tuple[Decorations, ...] = ()  # one entry for each member, once settled
    decorations: Decorations = ()
    identifier: str = ""

    def settle(self) -> None:
        for member in self.members:
            _check_member(member)
        if self.offsets and len(self.offsets) != len(self.members):
            raise ValueError("offset specification must be given for all members")
        self.member_decorations = self.member_decorations or ((),) * len(self.members)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        offsets: list[int] = []

        def read_member() -> tuple[Type, Decorations]:
            type, decorations = parser.read_type(), []
            if parser.accept("["):
                if (offset := parser.accept_integer()) is not None:
                    offsets.append(offset)
                if not parser.peek("]"):
                    if offset is not None:
                        parser.expect(",")
                    decorations = parser.read_separated(lambda: _read_decoration(parser))
                parser.expect("]")
            return type, tuple(decorations)

        parser.expect("<")
        identifier = ""
        if not parser.peek("("):
            identifier = parser.read_keyword("'(' or the struct's name")
            parser.expect(",")
        members = parser.read_list("(", read_member)
        decorations = parser.read_separated(lambda: _read_decoration(parser)) if parser.accept(",") else []
        parser.expect(">")
        types, member_decorations = tuple(type for type, _ in members), tuple(listed for _, listed in members)
        return cls(types, tuple(offsets), member_decorations, tuple(decorations), identifier)

    def spell_body(self) -> str:
        members = []
        for position, member in enumerate(self.members):
            notes = [str(offset) for offset in self.offsets[position : position + 1]]
            notes += _spell_decorations(self.member_decorations[position])
            members.append(f"{member.text} [{', '.join(notes)}]" if notes else member.text)
        parts = [self.identifier, f"({', '.join(members)})", *_spell_decorations(self.decorations)]
        return f"<{', '.join(filter(None, parts))}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        for member in self.members:
            yield from requirements_of(member, storage_class)


class MatrixType(SpirvType, name="spirv.matrix"):
    """`count` columns, each a vector."""

    element: Type
    count: int

    def settle(self) -> None:
        column = self.element
        if not (is_vector(column) and isinstance(column.scalar, FloatType) and lane_count(column) <= 4):
            raise ValueError(f"matrix columns must be vectors of 2, 3 or 4 floats, but got '{column}'")
        if not 2 <= self.count <= 4:
            raise ValueError("matrix is expected to have 2, 3, or 4 columns")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        count, column = _read_dimension(parser), parser.read_type()
        parser.expect(">")
        return cls(column, count)

    def spell_body(self) -> str:
        return f"<{self.count} x {self.element.text}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield "Matrix"
        yield from requirements_of(self.element, storage_class)


class CooperativeMatrixType(SpirvType, name="spirv.coopmatrix"):
    """A matrix that the invocations of `scope` hold between them."""

    element: Type
    rows: int
    columns: int
    scope: str
    use: str

    def settle(self) -> None:
        _check_member(self.element)

    @property
    def scalar(self) -> Type:
        return self.element

    def with_element(self, element: Type) -> Self:
        return self.replace(element=element)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        rows, columns, element = _read_dimension(parser), _read_dimension(parser), parser.read_type()
        parser.expect(",")
        scope = Scope.read_value(parser)
        parser.expect(",")
        use = MatrixUse.read_value(parser)
        parser.expect(">")
        return cls(element, rows, columns, scope, use)

    def spell_body(self) -> str:
        return f"<{self.rows}x{self.columns}x{self.element.text}, {self.scope}, {self.use}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield from ("CooperativeMatrixKHR", "SPV_KHR_cooperative_matrix")
        yield from requirements_of(self.element, storage_class)


def member_count(composite: Type) -> int | None:
    match composite:
        case StructType(members=members):
            return len(members)
        case ArrayType(count=count) | MatrixType(count=count):
            return count
    return lane_count(composite) if is_vector(composite) else None


def member_type(composite: Type, position: int | None) -> Type:
    """What an index selects. `None` is one known only at run time. Raises `ValueError` if it selects nothing."""
    match composite:
        case StructType(members=members):
            if position is None:
                raise ValueError("a member of a struct must be chosen by an integer spirv.Constant")
            _check_bounds(composite, position, len(members))
            return _seen_from_outside(members[position], composite) if composite.identifier else members[position]
        case VectorType() if is_vector(composite):
            _check_bounds(composite, position, composite.element_count)
            return composite.element
        case ArrayType() | MatrixType():
            _check_bounds(composite, position, composite.count)
            return composite.element
        case RuntimeArrayType() | CooperativeMatrixType():
            return composite.element
    raise ValueError(f"cannot extract from non-composite type '{composite}'")


def _seen_from_outside(type: Type, struct: StructType, enclosing: tuple[str, ...] = ()) -> Type:
    """A member of a recursive `struct` as it is spelled on its own, where a name alone can't stand for that struct."""
    match type:
        case StructReference(identifier=name) if name == struct.identifier and name not in enclosing:
            return _seen_from_outside(struct, struct, enclosing)
        case StructType(identifier=name) if name and name in enclosing:
            return StructReference(name)
        case StructType(identifier=name):
            members = [_seen_from_outside(member, struct, (*enclosing, name)) for member in type.members]
            return type.replace(members=tuple(members))
        case PointerType():
            return type.replace(pointee=_seen_from_outside(type.pointee, struct, enclosing))
        case ArrayType() | RuntimeArrayType():
            return type.replace(element=_seen_from_outside(type.element, struct, enclosing))
    return type


def _check_bounds(composite: Type, position: int | None, count: int) -> None:
    if position is not None and not 0 <= position < count:
        raise ValueError(f"index {position} out of bounds for '{composite}'")


# In memory that the host sees, a narrow number needs one of these in place of the capability for arithmetic on it.
_NARROW_STORAGE = {
    ("PushConstant", 8): "StoragePushConstant8",
    ("PushConstant", 16): "StoragePushConstant16",
    ("StorageBuffer", 8): "StorageBuffer8BitAccess",
    ("StorageBuffer", 16): "StorageBuffer16BitAccess",
    ("Uniform", 8): "UniformAndStorageBuffer8BitAccess",
    ("Uniform", 16): "StorageUniform16",
    ("Input", 16): "StorageInputOutput16",
    ("Output", 16): "StorageInputOutput16",
}


def requirements_of(type: Type, storage_class: str | None = None) -> Iterator[str]:
    """What a target must have to hold a value of `type`, or to keep it in memory of that class."""
    match type:
        case SpirvType():
            yield from type.requirements(storage_class)
        case VectorType():
            if type.element_count > 4:
                yield "Vector16"
            yield from requirements_of(type.element, storage_class)
        case IntegerType(bit_width=width) | FloatType(bit_width=width) if width not in (1, 32):
            if type is bf16:
                yield "SPV_KHR_bfloat16"
            if capability := _NARROW_STORAGE.get((storage_class or "", width)):
                yield from (capability, f"SPV_KHR_{width}bit_storage")
            elif type is bf16:
                yield "BFloat16TypeKHR"
            else:
                yield f"{'Int' if isinstance(type, IntegerType) else 'Float'}{width}"
