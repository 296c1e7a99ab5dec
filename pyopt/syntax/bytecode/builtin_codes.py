"""The numbers with which the builtin dialect starts its attributes and types."""

from enum import IntEnum

from pyopt.ir.types import FloatType, Type, bf16, f16, f32, f64, index, none


class AttributeCode(IntEnum):
    ARRAY = 0
    DICTIONARY = 1
    STRING = 2
    TYPED_STRING = 3
    FLAT_SYMBOL = 4
    SYMBOL = 5
    TYPE = 6
    UNIT = 7
    INTEGER = 8
    FLOAT = 9
    CALL_SITE = 10
    FILE_POSITION = 11
    FUSED = 12
    FUSED_WITH_METADATA = 13
    NAME = 14
    UNKNOWN_LOCATION = 15
    RESOURCE = 16
    DENSE_ARRAY = 17
    DENSE = 18
    DENSE_STRINGS = 19
    SPARSE = 20
    DISTINCT = 21
    FILE_RANGE = 22
    AFFINE_MAP = 23  # from here on, newer than MLIR 22, and so only read
    AFFINE_SET = 24
    STRIDES = 25


class TypeCode(IntEnum):
    INTEGER = 0
    FUNCTION = 2
    COMPLEX = 9
    MEMREF = 10
    MEMREF_IN_SPACE = 11
    TENSOR = 13
    ENCODED_TENSOR = 14
    TUPLE = 15
    UNRANKED_MEMREF = 16
    UNRANKED_MEMREF_IN_SPACE = 17
    UNRANKED_TENSOR = 18
    VECTOR = 19
    SCALABLE_VECTOR = 20


# The types that are their code alone. Other floats go as text.
PLAIN_TYPES: dict[int, Type] = {
    1: index,
    3: bf16,
    4: f16,
    5: f32,
    6: f64,
    7: FloatType("f80"),
    8: FloatType("f128"),
    12: none,
}
_NEWER_FLOATS = """
    tf32 f8E5M2 f8E4M3 f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4 f4E2M1FN f6E2M3FN f6E3M2FN f8E8M0FNU
"""
NEWER_TYPES = dict(enumerate(map(FloatType, _NEWER_FLOATS.split()), start=21))  # only read, too
SIGNEDNESS = ("", "s", "u")
