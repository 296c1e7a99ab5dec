"""Makes up the inputs of one trial. They depend only on its number and on the original function."""

import math
import random
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pyopt.dialects import gpu, linalg
from pyopt.dialects.arith.arithmetic import to_number
from pyopt.interpreter.faults import TooLarge, Unsupported
from pyopt.interpreter.kernels.bindings import Binding, byte_offset
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.values import Datum, array_of, lanes_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.attributes import IntegerAttr, wrap
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, VectorType
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type
from pyopt.transforms.sizes import origin

_SIZES = (5, 3, 1, 7, 0, 2, 11, 4, 35)  # few are multiples of a tile
_STYLES = ("indices", "small", "zeros", "edges", "indices", "any", "small", "edges")
_LARGEST_INPUT = 1 << 20  # elements
_SMALL_INDEX_BITS = 15  # so that a product of two fits in 32
_SPARE = 64  # elements, for computed offsets
_POOL = 509  # different elements in one array; a prime, so that rows differ


def cost_of(count: int) -> int:
    """The steps that it takes to make up so many elements, and to compare them."""
    return 2 * min(count, _POOL) + count // 20


class Limits(NamedTuple):
    """Which inputs to leave out, because the change is not meant to hold for them."""

    small_indices: bool = False
    moderate_floats: bool = False  # neither the largest finite ones nor subnormals


class Hints:
    """What a function's text says about the inputs on which it is defined, and on which it may branch."""

    def __init__(self, function: FunctionLike) -> None:
        ops = function.walk()
        values = [op.attributes.get("value") for op in ops]
        self.constants = [value.value for value in values if isinstance(value, IntegerAttr)]
        self._same_as: dict[Hashable, Hashable] = {}
        for op in function.walk(linalg.Structured):
            for operand, map in zip(op.operands, op.indexing_maps, strict=True):
                for axis, subscript in enumerate(map.results):
                    if isinstance(subscript, AffineDim):
                        self._join(origin(Dimension(operand, axis)), (op, subscript))
            for result, output in zip(op.results, op.outputs, strict=False):
                for axis in range(result.type.rank if isinstance(result.type, ShapedType) else 0):
                    self._join(origin(Dimension(result, axis)), origin(Dimension(output, axis)))

    def group_of(self, size: Hashable) -> Hashable:
        """One key for all sizes that must agree. It is their number, if that is fixed."""
        while size in self._same_as:
            size = self._same_as[size]
        return size

    def _join(self, *sizes: Hashable) -> None:
        free, other = sorted(map(self.group_of, sizes), key=lambda group: isinstance(group, int))
        if free != other and not isinstance(free, int):
            self._same_as[free] = other


class Sampler:
    """In even trials all free sizes are equal, which suits most functions. In odd ones they differ."""

    def __init__(self, hints: Hints, trial: int, limits: Limits) -> None:
        self.hints, self.trial, self.limits = hints, trial, limits
        self.random = random.Random(trial)
        self.style = _STYLES[(trial + trial // len(_STYLES)) % len(_STYLES)]
        self.usual_size = _SIZES[trial // 2 % len(_SIZES)]
        self._sizes: dict[Hashable, int] = {}

    def for_call(self, number: int) -> "Sampler":
        """One of the same style, whose values don't depend on what this one has made."""
        sampler = Sampler(self.hints, self.trial, self.limits)
        sampler.random.seed(f"call {number} of trial {self.trial}")
        return sampler

    def input(self, op: Op, value: Value) -> Datum:
        """A scalar, or the array of a vector, tensor or memref."""
        group = self.hints.group_of(value)
        if isinstance(value.type, IndexType) and group is not value:
            return self._size(group)
        shape = getattr(value.type, "shape", ())
        groups = [self.hints.group_of(Dimension(value, axis) if it is None else it) for axis, it in enumerate(shape)]
        return self.of_type(op, value.type, list(map(self._size, groups)))

    def binding(self, op: Op, binding: Binding) -> Datum:
        """A buffer that is cut up is long enough for each use, if its computed offset and sizes are small."""
        if not binding.is_cut_up:
            return self.input(op, binding.uses[0])
        ends = [
            (byte_offset(use) or 0) // size_of(op, use.type.element)
            + math.prod(size or self.usual_size for size in use.type.shape)
            for use in binding.uses
            if isinstance(use.type, MemRefType)
        ]
        return self.of_type(op, binding.type, [max(ends) + _SPARE])

    def of_type(self, op: Op, type: Type, shape: Sequence[int]) -> Datum:
        if not isinstance(type, ShapedType | gpu.MmaMatrixType):
            return self._scalar(op, type)
        shape = (*shape, *lanes_of(type.element))
        if (count := math.prod(shape)) > _LARGEST_INPUT:
            raise TooLarge(op, f"needs an input of {count} elements, and the limit is {_LARGEST_INPUT}")
        element = type.element.scalar if isinstance(type.element, VectorType) else type.element
        pool = [self._scalar(op, element) for _ in range(min(count, _POOL))]
        return array_of((pool * (count // _POOL + 1))[:count], shape, element)

    def _size(self, group: Hashable) -> int:
        if isinstance(group, int):
            return group
        return self._sizes.setdefault(group, self.random.randint(1, 7) if self.trial % 2 else self.usual_size)

    def _scalar(self, op: Op, type: Type) -> Datum:
        if isinstance(type, IntegerType | IndexType):
            is_small = self.limits.small_indices and isinstance(type, IndexType)
            return wrap(self._integer(_SMALL_INDEX_BITS if is_small else max(type.bit_width, 1)), type)
        if isinstance(type, FloatType) and type.bit_width <= 64:
            return to_number(type.format.encode(self._float(type)), type)
        raise Unsupported(op, f"needs an input of type '{type}', which can't be made up yet")

    def _integer(self, width: int) -> int:
        choose, limit = self.random.choice, 1 << (width - 1)
        match self.style:
            case "zeros":
                return choose([0, 0, 0, 1]) if self.trial > len(_STYLES) else 0
            case "indices":
                return self.random.randrange(max(self.usual_size, 2))
            case "small":
                return self.random.randint(-2, 9)
            case "edges":
                return choose([0, 1, -1, limit - 1, -limit, choose(self.hints.constants or [2]) + choose([-1, 0, 1])])
        return self.random.randrange(-limit, limit)

    def _float(self, type: FloatType) -> float:
        if self.style == "edges":
            format = type.format
            largest = math.ldexp(2 - 2.0**-format.fraction_bits, format.bias)
            extremes = [] if self.limits.moderate_floats else [largest, -largest, format.decode(1)]
            return self.random.choice([0.0, -0.0, 1.0, -1.0, math.nan, math.inf, -math.inf, *extremes])
        return self.random.uniform(-2, 2) if self.style == "any" else self.random.randint(-16, 16) / 4
