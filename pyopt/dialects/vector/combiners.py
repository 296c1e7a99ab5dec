"""The op of arith behind each combining kind."""

from pyopt.dialects import arith
from pyopt.dialects.vector.combining import current_kind, kind_suits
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


def op_for_kind(kind: str, element: Type) -> type[Op]:
    """The op for a kind that suits the type. Signed and unsigned integers count as signless."""
    combiners = _FLOAT_COMBINERS if isinstance(element, FloatType) else _INTEGER_COMBINERS
    return combiners[current_kind(kind, element)]


def combining_op(kind: str, element: Type) -> type[Op] | None:
    """The op that combines two lanes in that way, if arith has one for the type."""
    is_number = isinstance(element, FloatType) or IntegerOrIndex.accepts(element)
    return op_for_kind(kind, element) if is_number and kind_suits(kind, element) else None


def kind_of(op: Op) -> str | None:
    """The combining kind that does what an op of arith does."""
    pairs = (*_INTEGER_COMBINERS.items(), *_FLOAT_COMBINERS.items())
    return next((kind for kind, combiner in pairs if type(op) is combiner), None)
