"""The op of arith behind each combining kind. It is apart from the ops so that reading them doesn't load arith."""

from pyopt.dialects import arith
from pyopt.dialects.vector.combining import current_kind
from pyopt.ir.constraints import IntegerOrIndex
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type

_INTEGER_COMBINERS: dict[str, type[Op]] = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "minui": arith.MinUI,
    "minsi": arith.MinSI,
    "maxui": arith.MaxUI,
    "maxsi": arith.MaxSI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
}
_FLOAT_COMBINERS: dict[str, type[Op]] = {
    "add": arith.AddF,
    "mul": arith.MulF,
    "minnumf": arith.MinNumF,
    "maxnumf": arith.MaxNumF,
    "minimumf": arith.MinimumF,
    "maximumf": arith.MaximumF,
}


def combining_op(kind: str, element: Type) -> type[Op] | None:
    """The op that combines two lanes in that way, if arith has one for the type."""
    if isinstance(element, FloatType):
        return _FLOAT_COMBINERS.get(current_kind(kind, element))
    return _INTEGER_COMBINERS.get(current_kind(kind, element)) if IntegerOrIndex.accepts(element) else None
