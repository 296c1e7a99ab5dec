"""Makes up the inputs of one trial. They depend only on its plan and on the two functions."""

import math
import random
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.analysis.bounds import Bounds
from pyopt.checking.landmarks import Landmarks
from pyopt.checking.plans import Plan, Style
from pyopt.dialects import gpu, linalg
from pyopt.dialects.arith.arithmetic import to_number
from pyopt.interpreter.calling.exchange import has_method, to_datum, to_python
from pyopt.interpreter.faults import TooLarge, Unsupported
from pyopt.interpreter.kernels.bindings import Binding, byte_offset, held_type
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.values import Datum, array_of, check_width, lanes_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.attributes import wrap
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType, UnrankedType, VectorType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type
from pyopt.syntax.attributes.plugin_values import PluginType

LARGEST_INPUT = 1 << 20  # elements
_SMALL_INDEX_BITS = 15  # so that a product of two fits in 32
_MODERATE_INDEX_BITS = 10  # an index may be a size
_SPARE = 64  # elements, for computed offsets
_POOL = 509  # different elements in one array
_RANKS = 4
_ROUND = 7  # landmarks that the first scalars of a trial take in turn
_MIXED: Sequence[Style] = ("edges", "constants", "any", "wide", "small")


def cost_of(count: int) -> int:
    """The steps that it takes to make up so many elements, and to compare them."""
    return 2 * min(count, _POOL) + count // 20


class Limits(NamedTuple):
    """Which inputs to leave out, because the change is not meant to hold for them."""

    small_indices: bool = False


class Hints:
    """What a function's text says about the inputs on which it is defined, and on which it may branch."""

    def __init__(self, function: FunctionLike, landmarks: Landmarks | None = None) -> None:
        self.landmarks = landmarks or Landmarks([function])
        self._same_as: dict[Hashable, Hashable] = {}
        for op in function.walk(linalg.Structured):
            for operand, map in zip(op.operands, op.indexing_maps, strict=True):
                for axis, subscript in enumerate(map.results):
                    if isinstance(subscript, AffineDim):
                        self._join(Bounds().origin(Dimension(operand, axis)), (op, subscript))
            for result, output in zip(op.results, op.outputs, strict=False):
                for axis in range(result.type.rank if isinstance(result.type, ShapedType) else 0):
                    self._join(Bounds().origin(Dimension(result, axis)), Bounds().origin(Dimension(output, axis)))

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
    def __init__(self, hints: Hints, plan: Plan, limits: Limits) -> None:
        self.hints, self.plan, self.limits = hints, plan, limits
        self.random = random.Random(plan.seed)
        self.sizes: dict[Hashable, int] = {}  # those that the function leaves free
        self._drawn = 0  # landmarks

    def apart(self, purpose: str) -> "Sampler":
        """One of the same plan, whose values don't depend on what this one has made."""
        sampler = Sampler(self.hints, self.plan, self.limits)
        sampler.random.seed(f"{purpose} of trial {self.plan.seed}")
        return sampler

    def input(self, op: Op, value: Value) -> Datum:
        """A scalar, or the array of a vector, tensor or memref."""
        group = self.hints.group_of(value)
        if isinstance(value.type, UnrankedType):
            return self.any_value(op, value.type)
        if isinstance(value.type, IndexType) and group is not value:
            return self._size(group)
        shape = value.type.shape if isinstance(value.type, ShapedType | gpu.MmaMatrixType) else ()
        groups = [self.hints.group_of(Dimension(value, axis) if it is None else it) for axis, it in enumerate(shape)]
        return self.of_type(op, value.type, list(map(self._size, groups)))

    def any_value(self, op: Op, type: Type) -> Datum:
        """One that depends on nothing in the function. Where the rank is open, it goes round from 0 to 3."""
        if isinstance(type, UnrankedType):
            type = TensorType((None,) * ((self.plan.seed + 1) % _RANKS), type.element)
        shape = type.shape if isinstance(type, ShapedType | gpu.MmaMatrixType) else ()
        sizes = [self._size((type, axis) if size is None else size) for axis, size in enumerate(shape)]
        return self.of_type(op, type, sizes)

    def binding(self, op: Op, binding: Binding) -> Datum:
        """A buffer that is cut up is long enough for each use, if its computed offset and sizes are small."""
        if not binding.is_cut_up and binding.type is binding.uses[0].type:
            return self.input(op, binding.uses[0])
        if not binding.is_cut_up and isinstance(binding.type, MemRefType):  # a dispatch's tensor
            return self.of_type(op, binding.type, [self.plan.size if it is None else it for it in binding.type.shape])
        ends = [
            (byte_offset(use) or 0) // size_of(op, type.element)
            + math.prod(size or self.plan.size for size in type.shape)
            for use in binding.uses
            if isinstance(type := held_type(use), MemRefType)
        ]
        return self.of_type(op, binding.type, [max(ends) + _SPARE])

    def of_type(self, op: Op, type: Type, shape: Sequence[int]) -> Datum:
        if not isinstance(type, ShapedType | gpu.MmaMatrixType):
            return self._scalar(op, type)
        shape = (*shape, *lanes_of(type.element))
        if (count := math.prod(shape)) > LARGEST_INPUT:
            raise TooLarge(op, f"needs an input of {count} elements, and the limit is {LARGEST_INPUT}")
        element = type.element.scalar if isinstance(type.element, VectorType) else type.element
        size = min(count, _POOL)
        pool = array_of([self._scalar(op, element) for _ in range(size)], [size], element)
        if count > size:
            pool = pool[np.frombuffer(self.random.randbytes(2 * count), "<u2") % size]
        return pool.reshape(shape)

    def _size(self, group: Hashable) -> int:
        if isinstance(group, int):
            return group
        if group not in self.sizes:
            is_usual = not self.plan.sizes_differ and self.plan.only_large in (None, len(self.sizes))
            self.sizes[group] = self.plan.size if is_usual else self.random.randint(1, 7)
        return self.sizes[group]

    def _scalar(self, op: Op, type: Type) -> Datum:
        style = self.random.choice(_MIXED) if self.plan.style == "mixed" else self.plan.style
        if isinstance(type, IntegerType | IndexType):
            check_width(op, type)
            if self.limits.small_indices and isinstance(type, IndexType):
                return wrap(self._integer(style, type, _SMALL_INDEX_BITS), IntegerType(_SMALL_INDEX_BITS))
            return wrap(self._integer(style, type, max(type.bit_width, 1)), type)
        if isinstance(type, FloatType) and type.bit_width <= 64:
            return to_number(type.format.encode(self._float(style, type)), type)
        if isinstance(type, ComplexType) and isinstance(type.element, FloatType):
            return complex(self._scalar(op, type.element), self._scalar(op, type.element))
        if isinstance(type, PluginType):
            if not has_method(type, PluginType.make_value):
                raise Unsupported(op, f"needs an input of type '{type}', which has no method 'make_value'")
            return to_datum(type.make_value(lambda part: to_python(self.any_value(op, part), part)), type)
        raise Unsupported(op, f"needs an input of type '{type}', which can't be made up yet")

    def _integer(self, style: Style, type: Type, width: int) -> int:
        choose, limit, size = self.random.choice, 1 << (width - 1), self.plan.size
        match style:
            case "landmarks":
                return int(self._next_landmark(type))
            case "constants" if choose([True, False]):
                return int(choose(self.hints.landmarks.values_of(type)))
            case "sizes" if isinstance(type, IndexType):
                return choose([size, size, 0, self.random.randrange(size)])
            case "zeros":
                return choose([0, 0, 0, 1]) if self.plan.sizes_differ else 0
            case "small":
                return self.random.randint(-2, 9)
            case "edges":
                return choose([0, 1, -1, limit - 1, -limit, int(choose(self.hints.landmarks.values_of(type)))])
            case "any":
                return self.random.randrange(-limit, limit)
            case "wide":
                least_shift = width - _MODERATE_INDEX_BITS if isinstance(type, IndexType) else 0
                return self.random.randrange(-limit, limit) >> self.random.randrange(least_shift, width)
        return self.random.randrange(max(size, 2))

    def _float(self, style: Style, type: FloatType) -> float:
        choose, format = self.random.choice, type.format
        match style:
            case "landmarks":
                return self._next_landmark(type)
            case "constants" if choose([True, False]):
                return choose(self.hints.landmarks.values_of(type))
            case "edges":
                largest = math.ldexp(2 - 2.0**-format.fraction_bits, format.bias)
                finite = [0.0, -0.0, 1.0, -1.0, largest, -largest, format.decode(1)]
                return choose([*finite, math.nan, math.inf, -math.inf])
            case "any":
                return self.random.uniform(-2, 2)
            case "wide":
                return choose([1, -1]) * 2 ** self.random.uniform(-12, min(format.bias, 20))
        return self.random.randint(-16, 16) / 4

    def _next_landmark(self, type: Type) -> float:
        """In one round of trials each of the first scalars gets the same landmarks, but never along with another."""
        values, step, drawn = self.hints.landmarks.values_of(type), self.plan.step, self._drawn
        self._drawn += 1
        return values[(_ROUND * (step // _ROUND + drawn // _ROUND) + (step + 3 * drawn) % _ROUND) % len(values)]
