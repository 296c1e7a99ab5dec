"""How the interpreter holds values.

A scalar is a Python `int` or `float`, as `arith.arithmetic` takes them, or a `Poison`. A vector or tensor
is a NumPy array that nobody changes once it is made. Its dtype is the element's `native_dtype`, or
`object` while it may hold poison. A memref is a `memory.View`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyopt.dialects.arith.arithmetic import to_number, to_raw
from pyopt.interpreter.faults import Poison, TooLarge, Unsupported
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, wrap
from pyopt.ir.elements import DenseAttr, ResourceAttr, raw_value
from pyopt.ir.operation import Op
from pyopt.ir.packing import Buffer, size_of, unpack
from pyopt.ir.shaped import ShapedType, VectorType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, ScalarType, Type, f16, f32, f64

Array = NDArray[Any]
Datum = Any  # the value of an SSA value

MOST_ELEMENTS = 1 << 27  # in one array
MOST_BITS = 12_000  # of an integer, so that Python can spell any value, and a step takes about the same time
_COMPLEX_PARTS: dict[Type, Type] = {ComplexType(part): part for part in (f16, f32, f64)}
_FLOAT_DTYPES: dict[Type, type] = {f16: np.float16, f32: np.float32}


def native_dtype(element: Type) -> np.dtype[Any]:
    """Integers of up to 64 bits share one dtype, and floats that NumPy lacks are rounded values in f64."""
    if isinstance(element, FloatType):
        return np.dtype(_FLOAT_DTYPES.get(element, np.float64))
    fits = isinstance(element, ScalarType) and element.bit_width <= 64 and element is not IntegerType(64, "u")
    return np.dtype(np.int64 if fits else object)


def stored_dtype(element: Type) -> np.dtype[Any] | None:
    """How a constant's bytes hold numbers of this type, if NumPy has it."""
    if isinstance(element, IntegerType) and element.width in (8, 16, 32, 64):
        return np.dtype(f"<{'u' if element.signedness == 'u' else 'i'}{element.width // 8}")
    return (
        np.dtype(f"<f{element.bit_width // 8}")
        if isinstance(element, FloatType) and element in (f16, f32, f64)
        else None
    )


def lanes_of(element: Type) -> tuple[int, ...]:
    """The axes that a vector adds to the array of a tensor or buffer whose element it is."""
    return element.shape if isinstance(element, VectorType) else ()


def check_size(op: Op, shape: Sequence[int]) -> None:
    count = math.prod(max(size, 1) for size in shape)
    if count > MOST_ELEMENTS:
        raise TooLarge(op, f"needs {count} elements, and the interpreter's limit is {MOST_ELEMENTS}")


def check_width(op: Op, type: Type) -> None:
    if isinstance(number := type.scalar, IntegerType) and number.width > MOST_BITS:
        raise Unsupported(op, f"has an integer of {number.width} bits, and the interpreter's limit is {MOST_BITS}")


def narrow(array: Array, element: Type) -> Array:
    """The same elements in their native dtype, unless one is poison."""
    try:
        return array.astype(native_dtype(element.scalar), copy=False)
    except TypeError:
        return array


def array_of(scalars: Iterable[Datum], shape: Sequence[int], element: Type) -> Array:
    return narrow(np.fromiter(scalars, object).reshape(shape), element)


def filled(shape: Sequence[int], value: Datum, element: Type) -> Array:
    """An array that repeats a scalar or, along new leading axes, an array. It takes no memory."""
    one = value if isinstance(value, np.ndarray) else array_of([value], (), element)
    return np.broadcast_to(one, (*shape, *one.shape))


def item(part: Datum) -> Datum:
    """What indexing an array gave, as a datum: NumPy's scalars become Python's."""
    return part.item() if isinstance(part, np.generic) else part


def extremes(indices: Array) -> list[int]:
    """The least and the greatest, if there are any. A check of bounds needs no others."""
    return [indices.min(), indices.max()] if indices.size else []


def may_be_poison(value: Datum) -> bool:
    return isinstance(value, Poison) or (isinstance(value, np.ndarray) and value.dtype == object)


def first_poison(*values: Datum) -> Poison | None:
    """Looks at scalars, and into arrays."""
    for value in values:
        for scalar in value.flat if isinstance(value, np.ndarray) and value.dtype == object else [value]:
            if isinstance(scalar, Poison):
                return scalar
    return None


def updated(array: Array, where: Any, value: Datum) -> Array:
    """A copy of `array` with `value` at the index `where`."""
    copy = array.astype(object if may_be_poison(value) else array.dtype)
    copy[where] = value
    return copy


def poison_of(op: Op, type: Type, reason: str) -> Datum:
    """A scalar, or a vector or tensor of static shape, that is poison throughout."""
    if not isinstance(type, ShapedType):
        return Poison(op, reason)
    if not type.is_static:
        raise Unsupported(op, "gives poison of a dynamic shape")
    check_size(op, type.static_shape)
    return filled(type.static_shape + lanes_of(type.element), Poison(op, reason), type.element)


def constant_value(op: Op, attribute: Attribute) -> Datum:
    if isinstance(attribute, DenseAttr | ResourceAttr) and (dtype := stored_dtype(attribute.type.element)):
        check_size(op, shape := attribute.type.static_shape)
        data = _stored_bytes(attribute)
        if len(data) == math.prod(shape) * dtype.itemsize:
            return narrow(np.frombuffer(data, dtype).reshape(shape), attribute.type.element)
    if isinstance(attribute, IntegerAttr | FloatAttr) and _is_supported(attribute.type):
        return to_number(raw_value(attribute), attribute.type)
    if isinstance(attribute, DenseAttr | ResourceAttr) and _is_supported(element := attribute.type.element):
        check_size(op, shape := attribute.type.static_shape)
        raw = attribute.raw if isinstance(attribute, DenseAttr) else _raw_of_resource(op, attribute)
        numbers = [to_number(number, element) for number in raw]
        return filled(shape, numbers[0], element) if len(raw) == 1 else array_of(numbers, shape, element)
    if isinstance(attribute, DenseAttr) and (part := _COMPLEX_PARTS.get(element := attribute.type.element)):
        check_size(op, shape := attribute.type.static_shape)
        parts = [to_number(bits, part) for bits in attribute.raw]
        pairs = list(map(complex, parts[::2], parts[1::2]))
        return filled(shape, pairs[0], element) if len(pairs) == 1 else array_of(pairs, shape, element)
    raise Unsupported(op, f"has a constant that the interpreter can't hold: {str(attribute)[:80]}")


def _is_supported(type: Type) -> bool:
    return isinstance(type, ScalarType) and not (isinstance(type, FloatType) and type.bit_width > 64)


def _stored_bytes(attribute: DenseAttr | ResourceAttr) -> Buffer:
    """Nothing for a constant that keeps its numbers one by one."""
    stored = attribute.contents if isinstance(attribute, DenseAttr) else attribute.resource.data
    return stored if isinstance(stored, Buffer) else b""


def _raw_of_resource(op: Op, attribute: ResourceAttr) -> tuple[int, ...]:
    element, data = attribute.type.element, _stored_bytes(attribute)
    assert isinstance(element, ScalarType)
    if len(data) != attribute.type.element_count * size_of(element):
        raise Unsupported(op, f"lacks the data of the resource '{attribute.resource.name}'")
    return unpack(data, element)


def _stored(bits: int, type: Type) -> int:
    return wrap(bits, type) if isinstance(type, IntegerType | IndexType) else bits


def reinterpret(value: Datum, source: ScalarType, target: ScalarType) -> list[Datum]:
    """The bits of a scalar or an array as scalars of another type, lowest bits first. Poison stays poison."""
    scalars = value.ravel().tolist() if isinstance(value, np.ndarray) else [value]
    width, size = source.bit_width, target.bit_width
    raw = [0 if isinstance(scalar, Poison) else to_raw(scalar, source) % (1 << width) for scalar in scalars]
    result = []
    for start in range(0, len(scalars) * width - size + 1, size):
        span = range(start // width, (start + size - 1) // width + 1)
        bits = sum(raw[at] << (at - span.start) * width for at in span) >> start % width
        poison = next((scalars[at] for at in span if isinstance(scalars[at], Poison)), None)
        result.append(poison or to_number(_stored(bits % (1 << size), target), target))
    return result


def map_scalars(function: Callable[..., Datum], operands: Sequence[Datum], types: Sequence[Type]) -> list[Array]:
    """Applies a function of scalars to each element, with NumPy's broadcasting. Gives an array for each type."""
    boxed = [it.astype(object) if isinstance(it, np.ndarray) else np.array(it, object) for it in operands]
    outputs = np.frompyfunc(function, len(operands), len(types))(*boxed)
    pairs = zip(outputs if len(types) > 1 else [outputs], types, strict=True)
    return [narrow(np.asarray(output, object), type) for output, type in pairs]
