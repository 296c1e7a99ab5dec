"""Encodes the attributes and types of the builtin dialect. Those that write nothing here go as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import (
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
    UnitAttr,
    to_unsigned,
)
from pyopt.ir.elements import (
    DenseAttr,
    DenseStringsAttr,
    ElementsAttr,
    ResourceAttr,
    SparseAttr,
    number_type,
    raw_value,
)
from pyopt.ir.locations import (
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    LocationAttr,
    NameLocation,
    UnknownLocation,
)
from pyopt.ir.packing import pack
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType, UnrankedMemRefType, UnrankedTensorType, VectorType
from pyopt.ir.types import ComplexType, FunctionType, IntegerType, TupleType, Type
from pyopt.syntax.bytecode.builtin_codes import PLAIN_TYPES, SIGNEDNESS, AttributeCode, TypeCode
from pyopt.syntax.bytecode.encoding import DYNAMIC

if TYPE_CHECKING:
    from pyopt.syntax.bytecode.entry_writer import FieldEncoder

_PLAIN_CODES = {type: code for code, type in PLAIN_TYPES.items()}


def write_attribute(attribute: Attribute, fields: FieldEncoder) -> None:
    match attribute:
        case LocationAttr():
            _location(attribute, fields)
        case ElementsAttr():
            _elements(attribute, fields)
        case StringAttr(string, type):
            fields.number(AttributeCode.TYPED_STRING if type else AttributeCode.STRING)
            fields.string(string)
            fields.refer(type)
        case IntegerAttr() | FloatAttr():
            _scalar(attribute, fields)
        case DictAttr(entries):
            fields.number(AttributeCode.DICTIONARY)
            fields.many(entries, lambda entry: fields.refer(StringAttr(entry[0]), entry[1]))
        case ArrayAttr(items):
            fields.number(AttributeCode.ARRAY)
            fields.many(items, fields.refer)
        case DenseArrayAttr(values, element):
            fields.start(AttributeCode.DENSE_ARRAY, element)
            fields.number(len(values))
            fields.blob(pack(values, element))
        case SymbolRef(root, ()):
            fields.start(AttributeCode.FLAT_SYMBOL, StringAttr(root))
        case SymbolRef(root, nested):
            fields.start(AttributeCode.SYMBOL, StringAttr(root))
            fields.many(map(SymbolRef, nested), fields.refer)
        case TypeAttr(value):
            fields.start(AttributeCode.TYPE, value)
        case UnitAttr():
            fields.start(AttributeCode.UNIT)
        case DistinctAttr(value=referenced):
            fields.start(AttributeCode.DISTINCT, referenced)


def _scalar(scalar: IntegerAttr | FloatAttr, fields: FieldEncoder) -> None:
    fields.start(AttributeCode.FLOAT if isinstance(scalar, FloatAttr) else AttributeCode.INTEGER, scalar.type)
    width = scalar.type.bit_width
    bits = to_unsigned(raw_value(scalar), width)
    if width <= 8:
        fields.byte(bits)
    elif width <= 64:
        fields.signed(bits)
    else:
        data = bits.to_bytes(bits.bit_length() // 8 + 1, "little").rstrip(b"\0") or b"\0"
        fields.many([int.from_bytes(data[at : at + 8], "little") for at in range(0, len(data), 8)], fields.signed)


def _elements(elements: ElementsAttr, fields: FieldEncoder) -> None:
    match elements:
        case DenseAttr(type) if _has_known_layout(type.element):
            fields.start(AttributeCode.DENSE, type)
            fields.blob(elements.blob)
        case ResourceAttr(type, resource):
            fields.start(AttributeCode.RESOURCE, type)
            fields.resource(resource)
        case DenseStringsAttr(type, strings):
            fields.start(AttributeCode.DENSE_STRINGS, type)
            fields.number(len(strings) == 1)
            for string in strings:
                fields.string(string)
        case SparseAttr(type, indices, values):
            fields.start(AttributeCode.SPARSE, type, indices, values)


def _has_known_layout(element: Type) -> bool:
    """MLIR lays `i0` and `complex<i1>` out in ways of its own."""
    part = number_type(element)
    return part is not None and part.bit_width > (part is not element)


def _location(location: LocationAttr, fields: FieldEncoder) -> None:
    match location:
        case FileLocation(file, line, column, None) if min(line, column) >= 0:
            fields.start(AttributeCode.FILE_POSITION, StringAttr(file, None))
            fields.number(line)
            fields.number(column)
        case FileLocation(file, line, column, (_, _) as end) if min(line, column, *end) >= 0:
            fields.start(AttributeCode.FILE_RANGE, StringAttr(file))
            fields.many([line, column, end[1]] if end[0] == line else [line, column, *end], fields.number)
        case NameLocation(name, child):
            fields.start(AttributeCode.NAME, StringAttr(name), child)
        case CallSiteLocation(callee, caller):
            fields.start(AttributeCode.CALL_SITE, callee, caller)
        case FusedLocation(parts, metadata):
            fields.start(AttributeCode.FUSED_WITH_METADATA if metadata else AttributeCode.FUSED)
            fields.many(parts, fields.refer)
            fields.refer(metadata)
        case UnknownLocation():
            fields.start(AttributeCode.UNKNOWN_LOCATION)


def write_type(type: Type, fields: FieldEncoder) -> None:
    match type:
        case IntegerType(width, signedness):
            fields.start(TypeCode.INTEGER)
            fields.number(width << 2 | SIGNEDNESS.index(signedness))
        case FunctionType(inputs, results):
            fields.start(TypeCode.FUNCTION)
            fields.many(inputs, fields.refer)
            fields.many(results, fields.refer)
        case ComplexType(element):
            fields.start(TypeCode.COMPLEX, element)
        case TupleType(members):
            fields.start(TypeCode.TUPLE)
            fields.many(members, fields.refer)
        case TensorType(encoding=encoding):
            fields.start(TypeCode.ENCODED_TENSOR if encoding else TypeCode.TENSOR, encoding)
            _shape_and_element(type, fields)
        case UnrankedTensorType(element):
            fields.start(TypeCode.UNRANKED_TENSOR, element)
        case MemRefType(layout=layout, space=space):
            fields.start(TypeCode.MEMREF_IN_SPACE if space else TypeCode.MEMREF, space)
            _shape_and_element(type, fields)
            fields.refer(layout or AffineMap.identity(type.rank))
        case UnrankedMemRefType(element, space):
            fields.start(TypeCode.UNRANKED_MEMREF_IN_SPACE if space else TypeCode.UNRANKED_MEMREF, space, element)
        case VectorType():
            fields.start(TypeCode.SCALABLE_VECTOR if type.is_scalable else TypeCode.VECTOR)
            if type.is_scalable:
                fields.many(type.scalable, fields.byte)
            _shape_and_element(type, fields)
        case _ if type in _PLAIN_CODES:
            fields.start(_PLAIN_CODES[type])


def _shape_and_element(type: ShapedType, fields: FieldEncoder) -> None:
    fields.many([DYNAMIC if size is None else size for size in type.shape], fields.signed)
    fields.refer(type.element)
