"""The structs and arrays of LLVM and SPIR-V, which are tuples here, and how they lie in memory."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy as np

from pyopt.dialects import llvm, spirv
from pyopt.interpreter.faults import Poison, Unsupported
from pyopt.interpreter.values import Datum, array_of, check_size, item, reinterpret, updated
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import ScalarType, Type

POINTER_TYPES = (llvm.PointerType, spirv.PointerType)
_POINTER_SIZE = 8


def members_of(op: Op, type: Type) -> Sequence[Type] | None:
    """The types in a struct or in an array of known length."""
    match type:
        case llvm.StructType() | spirv.StructType():
            return type.members or ()
        case llvm.ArrayType(size=count) | spirv.ArrayType(count=count) | spirv.MatrixType(count=count):
            check_size(op, [count, size_of(op, type.element)])
            return (type.element,) * count
    return None


def blank(op: Op, type: Type, reason: str) -> Datum:
    """A value whose scalars are all poison."""
    return assembled(op, type, repeat(Poison(op, reason)))


def assembled(op: Op, type: Type, scalars: Iterator[Datum]) -> Datum:
    """Takes as many scalars as a value of the type holds."""
    if isinstance(type, VectorType):
        check_size(op, type.static_shape)
        return array_of([next(scalars) for _ in range(type.element_count)], type.static_shape, type.element)
    members = members_of(op, type)
    return next(scalars) if members is None else tuple(assembled(op, member, scalars) for member in members)


def extracted(aggregate: Datum, position: Sequence[int]) -> Datum:
    for index in position:
        aggregate = aggregate if isinstance(aggregate, Poison) else aggregate[index]
    return item(aggregate)


def inserted(aggregate: Datum, position: Sequence[int], value: Datum) -> Datum:
    if not position:
        return value
    if isinstance(aggregate, np.ndarray):
        return updated(aggregate, tuple(position), value)
    index = position[0]
    return (*aggregate[:index], inserted(aggregate[index], position[1:], value), *aggregate[index + 1 :])


def lanes(value: Datum) -> list[Datum]:
    """The scalars of a vector, or a scalar alone."""
    return list(value.ravel().tolist()) if isinstance(value, np.ndarray) else [value]


def shuffled(op: Op, first: Datum, second: Datum, mask: Sequence[int]) -> Datum:
    choices, unused = lanes(first) + lanes(second), Poison(op, "the mask leaves a lane open")
    return assembled(op, op.results[0].type, (choices[at] if 0 <= at < len(choices) else unused for at in mask))


def extracted_lane(op: Op, vector: Datum, position: Datum) -> Datum:
    return _missing_lane(op, vector, position) or item(vector[position])


def inserted_lane(op: Op, vector: Datum, value: Datum, position: Datum) -> Datum:
    missing = _missing_lane(op, vector, position)
    return updated(vector, ..., missing) if missing else updated(vector, position, value)


def _missing_lane(op: Op, vector: Datum, position: Datum) -> Poison | None:
    """What comes of naming a lane that the vector lacks."""
    if isinstance(position, Poison):
        return position
    return None if 0 <= position < len(vector) else Poison(op, f"a vector of {len(vector)} has no lane {position}")


def selection(op: Op) -> Callable[..., Datum]:
    """The meaning of a select, by one condition or by one for each lane."""
    type = op.results[0].type

    def select(condition: Datum, if_true: Datum, if_false: Datum) -> Datum:
        if isinstance(condition, np.ndarray):
            triples = zip(lanes(condition), lanes(if_true), lanes(if_false), strict=True)
            return assembled(op, type, (it if isinstance(it, Poison) else yes if it else no for it, yes, no in triples))
        if isinstance(condition, Poison):
            return assembled(op, type, repeat(condition))
        return if_true if condition else if_false

    return select


def same_bits(op: Op, value: Datum, source: Type, target: Type) -> Datum:
    if isinstance(source, POINTER_TYPES) and isinstance(target, POINTER_TYPES):
        return value
    if not isinstance(source.scalar, ScalarType) or not isinstance(target.scalar, ScalarType):
        raise Unsupported(op, f"has no meaning yet from '{source}' to '{target}'")
    return assembled(op, target, iter(reinterpret(value, source.scalar, target.scalar)))


# Sizes and offsets, in bytes. They are the natural ones, unless the type states others.


def size_of(op: Op, type: Type) -> int:
    """The distance between two values of the type in an array."""
    match type:
        case ScalarType():
            return _next_power_of_two(-(-type.bit_width // 8))
        case VectorType():
            row = type.shape[-1] if type.rank else 1  # each is padded
            return type.element_count // row * _next_power_of_two(row * size_of(op, type.element))
        case llvm.PointerType() | spirv.PointerType():
            return _POINTER_SIZE
        case llvm.ArrayType(size=count) | spirv.ArrayType(count=count) | spirv.MatrixType(count=count):
            return locate(op, type, count)[0]
        case llvm.StructType() | spirv.StructType():
            members = type.members or ()
            end = locate(op, type, len(members) - 1)[0] + size_of(op, members[-1]) if members else 0
            return end + -end % _alignment(op, type)
    raise Unsupported(op, f"needs the size of '{type}', which the interpreter doesn't know")


def locate(op: Op, type: Type, index: int) -> tuple[int, Type]:
    """The offset and the type of a member or an element."""
    match type:
        case spirv.StructType() if type.offsets:
            return type.offsets[index], type.members[index]
        case llvm.StructType(members=tuple(members)) | spirv.StructType(members=members):
            offset = 0
            for position, member in enumerate(members[: index + 1]):
                offset += size_of(op, members[position - 1]) if position else 0
                offset += 0 if _is_packed(type) else -offset % _alignment(op, member)
            return offset, members[index]
        case spirv.ArrayType() | spirv.RuntimeArrayType() if type.stride:
            return index * type.stride, type.element
        case llvm.ArrayType() | spirv.ArrayType() | spirv.RuntimeArrayType() | spirv.MatrixType() | VectorType():
            return index * size_of(op, type.element), type.element
    raise Unsupported(op, f"looks into '{type}', whose layout the interpreter doesn't know")


def _alignment(op: Op, type: Type) -> int:
    match type:
        case llvm.StructType() | spirv.StructType():
            return 1 if _is_packed(type) else max((_alignment(op, it) for it in type.members or ()), default=1)
        case llvm.ArrayType() | spirv.ArrayType() | spirv.RuntimeArrayType() | spirv.MatrixType():
            return _alignment(op, type.element)
    return size_of(op, type)


def _is_packed(type: Type) -> bool:
    return isinstance(type, llvm.StructType) and type.packed


def _next_power_of_two(number: int) -> int:
    return 1 << max(number - 1, 0).bit_length()
