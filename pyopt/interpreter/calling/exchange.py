"""Between the interpreter's values and those of a Python caller: plain numbers, and arrays of the matching dtype.

A value of a plug-in's type is any object. A value that doesn't fit its type raises `ValueError` with the reason.
"""

from collections.abc import Callable
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np

from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.memory.buffers import contents, placed
from pyopt.interpreter.values import Array, Datum, array_of, first_poison, lanes_of, native_dtype, poison_of
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, TensorType, compatible_shapes
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, ScalarType, Type, f16, f32, f64, i1
from pyopt.syntax.attributes.plugin_values import PluginType

_FLOAT_DTYPES: dict[Type, str] = {f16: "f2", f64: "f8"}


class _Opaque:
    """A value of a plug-in's type. The box keeps the interpreter from taking it for an array or a struct of its own."""

    def __init__(self, type: PluginType, value: object) -> None:
        self.type, self.value = type, value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Opaque) and bool(self.type.same_values(self.value, other.value))

    def __repr__(self) -> str:
        return repr(self.value)


def has_method(type: PluginType, method: Callable[..., object]) -> bool:
    """Whether the plug-in has overridden that method of `PluginType`."""
    return getattr(type.__class__, method.__name__) is not method


def can_compare(type: Type) -> bool:
    return not isinstance(type.scalar, PluginType) or has_method(type.scalar, PluginType.same_values)


def bridge_plugin_value(op: Op, datum: Datum, source: Type, target: Type) -> Datum:
    """Between a plug-in's type and what a conversion has made of it, in either direction."""
    if isinstance(source, TensorType) and isinstance(target, TensorType):
        elements = (bridge_plugin_value(op, it, source.element, target.element) for it in datum.ravel().tolist())
        return array_of(elements, datum.shape, target.element)
    if first_poison(datum):
        return poison_of(op, target, "it is cast from poison")
    if isinstance(source, PluginType) and can_leave(target) and has_method(source, PluginType.lower_value):
        value = source.lower_value(datum.value, target)
    elif isinstance(target, PluginType) and can_leave(source) and has_method(target, PluginType.raise_value):
        value = target.raise_value(to_python(contents(op, datum), source), source)
    else:
        raise Unsupported(op, f"takes a '{source}' for a '{target}', which needs 'lower_value' and 'raise_value'")
    try:
        return placed(op, target, to_datum(value, target))
    except ValueError as reason:
        raise op.error(f"got a wrong result from lower_value: {reason}") from None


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
        return _Opaque(type, value)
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
