"""Decodes the attributes and types of the builtin dialect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRef,
    TypeAttr,
    to_unsigned,
)
from pyopt.ir.elements import (
    DenseAttr,
    DenseStringsAttr,
    ElementsAttr,
    ResourceAttr,
    SparseAttr,
    number_type,
    scalar_attr,
)
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.locations import CallSiteLocation, FileLocation, LocationAttr, NameLocation, UnknownLocation, fuse
from pyopt.ir.packing import size_of, unpack
from pyopt.ir.shaped import (
    MemRefType,
    Shape,
    ShapedType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from pyopt.ir.types import ComplexType, FloatType, FunctionType, IntegerType, ScalarType, TupleType, Type, i64, none
from pyopt.syntax.bytecode import affine_reader
from pyopt.syntax.bytecode.builtin_codes import NEWER_TYPES, PLAIN_TYPES, SIGNEDNESS, AttributeCode, TypeCode
from pyopt.syntax.bytecode.encoding import DYNAMIC, WORD

if TYPE_CHECKING:
    from pyopt.syntax.bytecode.entry_reader import FieldDecoder


def read_attribute(fields: FieldDecoder) -> Attribute:
    match code := fields.number():
        case AttributeCode.FILE_POSITION:
            return FileLocation(_name(fields), fields.number(), fields.number(), None)
        case AttributeCode.ARRAY:
            return ArrayAttr(fields.many(fields.attribute))
        case AttributeCode.DICTIONARY:
            return _dictionary(fields)
        case AttributeCode.STRING:
            return StringAttr(fields.string())
        case AttributeCode.TYPED_STRING:
            string, type = fields.string(), fields.any_type()
            return StringAttr(string, None if type is none else type)
        case AttributeCode.FLAT_SYMBOL:
            return SymbolRef(_name(fields))
        case AttributeCode.SYMBOL:
            return SymbolRef(_name(fields), fields.many(lambda: fields.attribute_of(SymbolRef).root))
        case AttributeCode.TYPE:
            return TypeAttr(fields.any_type())
        case AttributeCode.UNIT:
            return UNIT
        case AttributeCode.INTEGER | AttributeCode.FLOAT:
            return _scalar(fields, is_float=code == AttributeCode.FLOAT)
        case AttributeCode.DENSE_ARRAY:
            return _dense_array(fields)
        case AttributeCode.DISTINCT:
            return DistinctAttr.fresh().replace(value=fields.attribute())
        case AttributeCode.RESOURCE | AttributeCode.DENSE | AttributeCode.DENSE_STRINGS | AttributeCode.SPARSE:
            return _elements(fields, code)
        case AttributeCode.AFFINE_MAP:
            return affine_reader.read_map(fields)
        case AttributeCode.AFFINE_SET:
            return affine_reader.read_set(fields)
        case AttributeCode.STRIDES:
            offset, *strides = [None if it == DYNAMIC else it for it in (fields.signed(), *fields.many(fields.signed))]
            return StridedLayout(tuple(strides), offset)
    return _location(fields, code)


def _name(fields: FieldDecoder) -> str:
    return fields.attribute_of(StringAttr).value


def _dictionary(fields: FieldDecoder) -> DictAttr:
    pairs = fields.many(lambda: (_name(fields), fields.attribute()))
    if len(entries := dict(pairs)) < len(pairs) or "" in entries:
        raise ValueError("a dictionary has an empty key, or one key twice")
    return DictAttr.of(entries)


def _scalar(fields: FieldDecoder, is_float: bool) -> IntegerAttr | FloatAttr:
    type = fields.type_of(FloatType if is_float else ScalarType)
    if type.bit_width <= 8:
        bits = fields.byte()
    elif type.bit_width <= 64:
        bits = fields.signed()
    else:
        words = fields.many(lambda: (fields.signed() & WORD).to_bytes(8, "little"))
        bits = int.from_bytes(b"".join(words), "little")
    return scalar_attr(to_unsigned(bits, type.bit_width), type)


def _dense_array(fields: FieldDecoder) -> DenseArrayAttr:
    element, count, blob = fields.type_of(ScalarType), fields.number(), fields.view(fields.number())
    if not isinstance(element, IntegerType | FloatType) or count * size_of(element) != len(blob):
        raise ValueError(f"{len(blob)} bytes are no array of {count} '{element}'")
    return DenseArrayAttr(unpack(blob, element), element)


def _elements(fields: FieldDecoder, code: int) -> ElementsAttr:
    type = fields.type_of(ShapedType)
    if not type.is_static:
        raise ValueError(f"elements need a static shape, unlike '{type}'")
    if code == AttributeCode.RESOURCE:
        return ResourceAttr(type, fields.resource())
    if code == AttributeCode.SPARSE:
        return _sparse(type, fields.attribute_of(DenseAttr), fields.attribute())
    part = number_type(type.element)
    if (code == AttributeCode.DENSE) != bool(part):
        raise ValueError(f"the elements are not of type '{type.element}'")
    if not part:
        count = 1 if fields.number() else fields.fitting(type.element_count)
        return DenseStringsAttr(type, tuple([fields.string() for _ in range(count)]))
    blob = fields.blob()
    if not part.bit_width:
        return DenseAttr(type, (0,) if part is type.element else (0, 0))
    try:
        return DenseAttr.from_blob(type, blob)
    except ValueError:
        raise ValueError(f"{len(blob)} bytes are not the elements of '{type}'") from None


def _sparse(type: ShapedType, indices: DenseAttr, values: Attribute) -> SparseAttr:
    shape = indices.type.shape
    fits = isinstance(values, DenseAttr | DenseStringsAttr) and values.type is TensorType(shape[:1], type.element)
    if not (fits and shape and indices.type.element is i64 and (shape[1:] or (1,)) == (type.rank,)):
        raise ValueError(f"the indices and values of a sparse attribute don't fit '{type}'")
    positions = indices.raw * type.rank if indices.is_splat else indices.raw
    if any(not 0 <= at < type.static_shape[n % type.rank] for n, at in enumerate(positions)):
        raise ValueError(f"a sparse index lies outside '{type}'")
    assert isinstance(values, DenseAttr | DenseStringsAttr)
    return SparseAttr(type, indices, values)


def _location(fields: FieldDecoder, code: int) -> LocationAttr:
    def nested() -> LocationAttr:
        return fields.attribute_of(LocationAttr)

    match code:
        case AttributeCode.UNKNOWN_LOCATION:
            return UnknownLocation()
        case AttributeCode.NAME:
            return NameLocation(_name(fields), nested())
        case AttributeCode.CALL_SITE:
            return CallSiteLocation(nested(), nested())
        case AttributeCode.FUSED:
            return fuse(list(fields.many(nested)))
        case AttributeCode.FUSED_WITH_METADATA:
            return fuse(list(fields.many(nested)), fields.attribute())
        case AttributeCode.FILE_RANGE:
            return _file_range(_name(fields), fields.many(fields.number))
    raise ValueError(f"there is no builtin attribute with the code {code}")


def _file_range(file: str, numbers: tuple[int, ...]) -> FileLocation:
    if len(numbers) > 4:
        raise ValueError(f"a location in a file has {len(numbers)} numbers")
    line, column = (*numbers, 0, 0)[:2]
    end = (numbers[2] if len(numbers) == 4 else line, numbers[-1]) if numbers[2:] else None
    return FileLocation(file, line, column, end)


def read_type(fields: FieldDecoder) -> Type:
    match code := fields.number():
        case TypeCode.INTEGER:
            width, signedness = divmod(fields.number(), 4)
            if signedness >= len(SIGNEDNESS):
                raise ValueError("an integer type has an unknown signedness")
            return IntegerType(width, SIGNEDNESS[signedness])
        case TypeCode.FUNCTION:
            return FunctionType(fields.many(fields.any_type), fields.many(fields.any_type))
        case TypeCode.COMPLEX:
            return ComplexType(fields.any_type())
        case TypeCode.TUPLE:
            return TupleType(fields.many(fields.any_type))
        case TypeCode.TENSOR | TypeCode.ENCODED_TENSOR:
            encoding = fields.attribute() if code == TypeCode.ENCODED_TENSOR else None
            return TensorType(_shape(fields), fields.any_type(), encoding)
        case TypeCode.UNRANKED_TENSOR:
            return UnrankedTensorType(fields.any_type())
        case TypeCode.MEMREF | TypeCode.MEMREF_IN_SPACE:
            space = fields.attribute() if code == TypeCode.MEMREF_IN_SPACE else None
            return MemRefType(_shape(fields), fields.any_type(), _layout(fields), space)
        case TypeCode.UNRANKED_MEMREF | TypeCode.UNRANKED_MEMREF_IN_SPACE:
            space = fields.attribute() if code == TypeCode.UNRANKED_MEMREF_IN_SPACE else None
            return UnrankedMemRefType(fields.any_type(), space)
        case TypeCode.VECTOR | TypeCode.SCALABLE_VECTOR:
            return _vector(fields, fields.many(fields.byte) if code == TypeCode.SCALABLE_VECTOR else ())
    if not (plain := PLAIN_TYPES.get(code) or NEWER_TYPES.get(code)):
        raise ValueError(f"there is no builtin type with the code {code}")
    return plain


def _shape(fields: FieldDecoder) -> Shape:
    sizes = fields.many(fields.signed)
    if any(DYNAMIC < size < 0 for size in sizes):
        raise ValueError("a shape has a negative size")
    return tuple([None if size == DYNAMIC else size for size in sizes])


def _layout(fields: FieldDecoder) -> AffineMap | StridedLayout:
    if not isinstance(layout := fields.attribute(), AffineMap | StridedLayout):
        raise ValueError("the layout of a memref must be an affine map or strides")
    return layout


def _vector(fields: FieldDecoder, scalable: tuple[int, ...]) -> VectorType:
    shape = tuple([size or 0 for size in _shape(fields)])
    if scalable and len(scalable) != len(shape):
        raise ValueError("a vector type must say of each dimension whether it is scalable")
    return VectorType(shape, fields.any_type(), tuple(map(bool, scalable)))
