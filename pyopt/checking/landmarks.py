"""Finds the numbers at which two versions of a function are most likely to part.

A program branches at its own constants, and a loop goes wrong at multiples of its tile. Random inputs hardly ever hit
either, so trials go through these numbers one by one.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pyopt.dialects.arith.arithmetic import Number, to_number
from pyopt.ir.affine_expr import AffineConstant
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DictAttr, FloatAttr, IntegerAttr, wrap
from pyopt.ir.elements import BUFFER_ABOVE, DenseAttr
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type, i1, index

Constant = tuple[Number, Type]

_FIRST_ELEMENTS = 8  # of a constant array, which may be a model's weights
_LARGEST_TILE = 4096

# Where `exp` overflows, a narrow integer ends, a float has no fraction any more, and so on.
_EXPONENTS = (7, 4, 6, 15, -10, 9, 24, 31, -20, 3, 5, 8, 11, 16, -5, 32, 13, 53, 63, -30, 100, -100)
_MAGNITUDES = [sign * 1.4 * 2.0**exponent for exponent in _EXPONENTS for sign in (1, -1)]
_TIES = (0.5, 2.5, -0.5, -1.5)


class Landmarks:
    """The most telling come first: constants that only one version has, and then those in comparisons."""

    def __init__(self, before: Sequence[Op], after: Sequence[Op] = ()) -> None:
        old, new = ([op for root in roots for op in root.walk()] for roots in (before, after))
        old_constants, new_constants = _constants_in(old), _constants_in(new)
        compared = _constants_in(op for op in old + new if _is_compared(op))
        self._constants = sorted(
            old_constants | new_constants,
            key=lambda it: (it in old_constants and it in new_constants, it not in compared),
        )
        self._types = list(dict.fromkeys(type.scalar for op in old + new for type in op.result_types))
        self._values: dict[Type, list[Number]] = {}

    @property
    def tiles(self) -> list[int]:
        """The numbers that may be the step of a loop."""
        numbers = [abs(int(number)) for number, type in self._constants if isinstance(type, IntegerType | IndexType)]
        return [number for number in dict.fromkeys(numbers) if 2 < number <= _LARGEST_TILE]

    def values_of(self, type: Type) -> Sequence[Number]:
        """Each constant with its neighbours in an integer or float type, and the limits of the types in use."""
        if type not in self._values:
            numbers = self._floats(type) if isinstance(type, FloatType) else self._integers(type)
            self._values[type] = list(dict.fromkeys(numbers))
        return self._values[type]

    def _integers(self, type: Type) -> list[Number]:
        """An index that is some large constant of another type would only be out of bounds."""
        assert isinstance(type, IntegerType | IndexType)
        fitting = [
            int(number)
            for number, its_type in self._constants
            if math.isfinite(number) and (isinstance(type, IntegerType) or not isinstance(its_type, FloatType))
        ]
        limits = self._integer_limits() if isinstance(type, IntegerType) else [1 << 31, -1 << 31, 1 << 32]
        centres = [*fitting, 0, *(-number for number in fitting), *limits]
        return [wrap(centre + distance, type) for centre in centres for distance in (0, 1, -1)]

    def _floats(self, type: FloatType) -> list[Number]:
        format = type.format
        own = [number for number, its_type in self._constants if isinstance(its_type, FloatType)]
        others = [float(number) for number, its_type in self._constants if isinstance(its_type, IntegerType)]
        centres = [*own, *(-number for number in own), *map(float, self._integer_limits()), *others]
        steps = [(format.encode(centre) + step) % (1 << format.width) for centre in centres for step in (0, 1, -1)]
        near, far = [format.decode(bits) for bits in steps], [*_MAGNITUDES, *_TIES]
        soon = 3 * len(own)
        return [*near[:soon], *far[:8], *(2 * number for number in own), *far[8:], *near[soon:]]

    def _integer_limits(self) -> list[int]:
        widths = [type.width for type in self._types if isinstance(type, IntegerType) and 1 < type.width <= 64]
        return [limit for width in widths for limit in (1 << (width - 1), -1 << (width - 1), 1 << width)]


def _is_compared(op: Op) -> bool:
    users = [op, *(user for result in op.results for user in result.users)]
    return any(type.scalar is i1 for user in users for type in user.result_types)


def _constants_in(ops: Iterable[Op]) -> dict[Constant, None]:
    found: dict[Constant, None] = {}
    for op in ops:
        found.update(dict.fromkeys(it for it in _numbers_in(op.attributes) if abs(it[0]) < 1 << 1023))
        vectors = [type for type in op.result_types if isinstance(type, VectorType)]
        found.update(dict.fromkeys((size, index) for type in vectors for size in type.shape if size))
    return found


def _numbers_in(attribute: Attribute) -> Iterator[Constant]:
    match attribute:
        case IntegerAttr(value, type):
            yield value, type
        case FloatAttr(bits, type):
            yield from _decoded([bits], type)
        case DenseAttr() if attribute.number_count <= BUFFER_ABOVE:  # more are weights, which nothing is compared with
            yield from _decoded(attribute.raw, attribute.type.element)
        case DenseArrayAttr(values, element):
            yield from _decoded(values, element)
        case AffineMap() | IntegerSet():
            results = attribute.results if isinstance(attribute, AffineMap) else attribute.constraints
            parts = [part for result in results for part in result.walk()]
            yield from ((part.value, index) for part in parts if isinstance(part, AffineConstant))
        case ArrayAttr(items):
            yield from (number for item in items for number in _numbers_in(item))
        case DictAttr(entries):
            yield from (number for _, item in entries for number in _numbers_in(item))


def _decoded(raw: Iterable[int], type: Type) -> list[Constant]:
    if not isinstance(type, IntegerType | IndexType | FloatType) or type.bit_width > 64:
        return []
    return [(to_number(number, type), type) for number in islice(raw, _FIRST_ELEMENTS)]
