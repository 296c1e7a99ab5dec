"""Turns `--input` texts into a function's arguments, and its values into `.npy` files."""

import io
from typing import Any

import numpy as np

from pyopt.dialects.arith.arithmetic import to_number
from pyopt.interpreter.calling.exchange import dtype_of
from pyopt.interpreter.values import Array, Datum, array_of, lanes_of, narrow
from pyopt.ir.attributes import wrap
from pyopt.ir.shaped import ShapedType, compatible_shapes
from pyopt.ir.types import FloatType, IndexType, IntegerType, ScalarType, Type, i1
from pyopt.support.diagnostics import UsageError


def file_dtype(element: Type) -> np.dtype[Any]:
    if not isinstance(element, ScalarType) or element.bit_width > 64:
        raise UsageError(f"NumPy has no dtype for '{element}'")
    return dtype_of(element)


def read_input(name: str, type: Type, text: str) -> Datum:
    try:
        if text.endswith(".npy"):
            return _read_array(type, text)
        if isinstance(type, ShapedType):
            raise UsageError(f"it needs a .npy file, not '{text}'")
        return _number(type, text)
    except UsageError as reason:
        raise UsageError(f"{name} is '{type}': {reason}") from None


def _number(type: Type, given: str | float) -> Datum:
    file_dtype(type)
    try:
        if isinstance(type, FloatType):
            return to_number(type.format.encode(float(given)), type)
        number = int(given, 16 if "x" in given else 10) if isinstance(given, str) else int(given)
    except ValueError:
        raise UsageError(f"'{given}' is neither a number of that type nor a .npy file") from None
    assert isinstance(type, IntegerType | IndexType)
    is_signless = isinstance(type, IndexType) or not type.signedness
    if wrap(number, type) != number and not (
        is_signless and -(1 << type.bit_width) <= 2 * number < 2 << type.bit_width
    ):
        raise UsageError(f"{number} is out of range")
    return wrap(number, type)


def _read_array(type: Type, path: str) -> Datum:
    try:
        with open(path, "rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except (OSError, ValueError, MemoryError) as reason:
        raise UsageError(f"cannot read '{path}': {reason}") from None
    element = type.scalar.scalar
    shape = (*type.shape, *lanes_of(type.element)) if isinstance(type, ShapedType) else ()
    if array.dtype != (dtype := file_dtype(element)):
        raise UsageError(f"it needs the dtype {dtype}, but '{path}' has {array.dtype}")
    if not compatible_shapes(shape, array.shape):
        raise UsageError(f"'{path}' has the shape {list(array.shape)}")
    if not isinstance(type, ShapedType):
        return _number(element, array.item())
    if element is i1 or getattr(element, "bit_width", 0) == 8 * dtype.itemsize:
        return narrow(array, element)
    return array_of([_number(element, it) for it in array.ravel().tolist()], array.shape, element)


def npy_bytes(array: Array) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()
