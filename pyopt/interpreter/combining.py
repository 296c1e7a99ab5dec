"""Lends the meanings of arith's ops to the reductions and atomics that name them by a word."""

from collections.abc import Callable, Sequence

from pyopt.dialects import arith
from pyopt.dialects.arith.reductions import ATOMIC_KINDS, neutral_element
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import wrap
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.types import IndexType, IntegerType, Type
from pyopt.support.memo import memoized


@memoized
def function_of(kind: type[Op], *operands: Type) -> Callable[..., Datum]:
    """What an op of this kind computes, on scalars and arrays. It must be one that is defined everywhere."""
    return elementwise(kind(*Block(operands).arguments))


def atomic_function(kind: str, type: Type) -> Callable[..., Datum]:
    """The new value, from the old one and an update."""
    return (lambda old, update: update) if kind == "assign" else function_of(ATOMIC_KINDS[kind], type, type)


def empty_reduction(kind: type[Op] | None, type: Type) -> Datum:
    """What a reduction over nothing gives. As in MLIR, a sum of floats starts from +0."""
    number = neutral_element(kind, type) if kind and kind is not arith.AddF else 0
    return wrap(int(number), type) if isinstance(type, IntegerType | IndexType) else float(number)


def pairwise(combine: Callable[..., Datum], values: Sequence[Datum]) -> Datum:
    """Combines neighbours, then neighbouring pairs, and so on: the order of a reduction over threads."""
    while len(values) > 1:
        values = [*map(combine, values[::2], values[1::2]), *values[len(values) & ~1 :]]
    return values[0]
