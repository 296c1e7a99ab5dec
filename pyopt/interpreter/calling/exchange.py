"""Between the interpreter's values and those of a Python caller: plain numbers, and arrays of the matching dtype.

A value of a plug-in's type is any object. A value that doesn't fit its type raises `ValueError` with the reason.
"""

from numbers import Complex, Integral, Real
from typing import Any

import numpy as np

from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.interpreter.values import Array, Datum, array_of, lanes_of, native_dtype
from pyopt.ir.attributes import wrap
from pyopt.ir.shaped import ShapedType, compatible_shapes
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, ScalarType, Type, f16, f32, f64, i1
from pyopt.syntax.attributes.plugin_values import PluginType

_FLOAT_DTYPES: dict[Type, str] = {f16: "f2", f64: "f8"}


class _Opaque:
    """A value of a plug-in's type. The box keeps the interpreter from taking it for an array or a struct of its own."""

    def __init__(self, value: object) -> None:
        self.value = value


def can_leave(type: Type) -> bool:
    """Whether values of the type can be exchanged."""
    return isinstance(type, PluginType) or _is_numeric(type)


def _is_numeric(type: Type) -> bool:
    """Whether the type is a scalar, or a ranked shape of scalars or vectors."""
    return _is_numeric(type.element) if isinstance(type, ShapedType) else isinstance(type, ScalarType | ComplexType)


def dtype_of(type: Type) -> np.dtype[Any]:
    """The smallest dtype that holds the elements of a numeric type. Narrow floats that NumPy lacks take f32."""
    scalar = type.scalar.scalar
    if isinstance(scalar, ComplexType):
        return np.dtype("c16" if scalar.element is f64 else "c8")
    if not isinstance(scalar, ScalarType) or scalar.bit_width > 64:
        return np.dtype(object)
    if not isinstance(scalar, IntegerType | IndexType):
        return np.dtype(_FLOAT_DTYPES.get(scalar, "f4"))
    size = next(size for size in (1, 2, 4, 8) if 8 * size >= scalar.bit_width)
    return np.dtype(bool if scalar is i1 else f"{'i' if wrap(-1, scalar) < 0 else 'u'}{size}")


def to_python(datum: Datum, type: Type) -> object:
    """`datum` holds no poison. An array is a fresh copy."""
    if isinstance(datum, _Opaque):
        return datum.value
    _check_numeric(type)
    if isinstance(type, ShapedType):
        return np.array(datum, dtype_of(type))
    return bool(datum) if type is i1 else datum


def to_datum(value: object, type: Type) -> Datum:
    """Rounds floats, and wraps integers around. For a memref, it gives the array of its contents."""
    if isinstance(type, PluginType):
        return _Opaque(value)
    _check_numeric(type)
    scalar = type.scalar.scalar
    if not isinstance(type, ShapedType):
        return _scalar(value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value, scalar)
    array = value if isinstance(value, np.ndarray) else np.array(value, object)
    if not compatible_shapes(array.shape, (*type.shape, *lanes_of(type.element))):
        raise ValueError(f"the shape {array.shape} doesn't fit '{type}'")
    if _can_cast(array, scalar):
        with np.errstate(all="ignore"):
            return array.astype(dtype_of(scalar)).astype(native_dtype(scalar), copy=False)
    numbers = [_scalar(number, scalar) for number in array.ravel().tolist()]
    return array_of(numbers, array.shape, scalar)


def _can_cast(array: Array, scalar: Type) -> bool:
    """Whether NumPy has the type, and so rounds or wraps as it does."""
    if isinstance(scalar, IntegerType | IndexType):
        return scalar.bit_width in (8, 16, 32, 64) and array.dtype.kind in "biu"
    return scalar in (f16, f32, f64) and array.dtype.kind in "biuf"


def _scalar(number: object, type: Type) -> Datum:
    if isinstance(type, FloatType) and isinstance(number, Real):
        return rounder(type)(float(number))
    if isinstance(type, IntegerType | IndexType) and isinstance(number, Integral | np.bool_):
        return wrap(int(number), type)
    if isinstance(type, ComplexType) and isinstance(number, Complex):
        return complex(_scalar(number.real, type.element), _scalar(number.imag, type.element))
    raise ValueError(f"{number!r:.80} is no '{type}'")


def _check_numeric(type: Type) -> None:
    if not _is_numeric(type):
        raise ValueError(f"'{type}' is no number, and no ranked shape of numbers")
