"""Lowers `vector.contract`.

Each set has a way with matrices. Any other contraction is unrolled, loop by loop, until that way or a single
`vector.reduction` fits. Sums of floats may come out in another order than the lanes have.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of, vector_of, vector_or_scalar
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IndexType, Type
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import (
    broadcast,
    cannot_unroll,
    combine,
    extract,
    insert,
    leave_mask,
    masked,
    replace_with_mask,
    stacked,
    transposed,
)
from pyopt.transforms.vector_lowering.outer_products import multiply_and_combine


class Factor(NamedTuple):
    """A vector, and the loop that each of its dimensions runs along."""

    value: Value
    loops: tuple[int, ...]

    def arranged(self, builder: Builder, loops: Sequence[int]) -> Value:
        """The vector with its dimensions in the order of `loops`. Those that it lacks are skipped."""
        return transposed(builder, self.value, [self.loops.index(loop) for loop in loops if loop in self.loops])


class Product(NamedTuple):
    """A contraction of a matrix with a matrix or a vector. `first` runs along the result's first dimension."""

    first: Factor
    second: Factor
    kept: tuple[int, ...]
    summed: int


def as_product(op: vector.Contract) -> Product | None:
    lhs, rhs, kept = op.loops
    summed = [loop for loop in range(len(op.iterator_types)) if loop not in kept]
    if len(summed) != 1 or len(kept) not in (1, 2):
        return None
    first, second = Factor(op.lhs, lhs), Factor(op.rhs, rhs)
    if kept[0] not in lhs:
        first, second = second, first
    fits = set(first.loops) == {kept[0], *summed} and set(second.loops) == {*kept[1:], *summed}
    return Product(first, second, kept, summed[0]) if fits else None


@pattern(benefit=3)
def widen_factors(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    """Brings the factors to the type of the accumulator. Integers count as signed."""
    narrow, wide = op.lhs.type.element, op.acc.type.scalar
    if narrow is wide or not (extension := _extension(narrow, wide)):
        return Refusal("the accumulator's elements are no wider")
    leave_mask(op, rewriter)
    for position, factor in enumerate((op.lhs, op.rhs)):
        rewriter.set_operand(op, position, rewriter.value(extension(factor, result=factor.type.with_element(wide))))
    return True


def _extension(narrow: Type, wide: Type) -> type[arith.ExtF | arith.ExtSI] | None:
    if isinstance(narrow, FloatType) != isinstance(wide, FloatType) or IndexType in (type(narrow), type(wide)):
        return None
    if arith.element_width(narrow) >= arith.element_width(wide):
        return None
    return arith.ExtF if isinstance(wide, FloatType) else arith.ExtSI


def has_one_element_type(op: vector.Contract) -> bool:
    return op.lhs.type.element is op.acc.type.scalar


@pattern(benefit=2)
def product_as_dots(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    product = as_product(op)
    if not product or op.kind != "add" or vector.is_masked(op) or not has_one_element_type(op):
        return Refusal("it isn't a plain product of matrices")
    if (refusal := cannot_unroll(dims_of(op.acc.type))) is not None:
        return refusal
    order = (*product.kept, product.summed)
    first, second = product.first.arranged(rewriter, order), product.second.arranged(rewriter, order)
    result, multiply = rewriter.constant(0, op.acc.type), op_for_kind("mul", op.lhs.type.element)
    sizes, columns = [dim.size for dim in dims_of(op.acc.type)], list[Value]()
    for row in range(sizes[0]):
        lanes = extract(rewriter, first, row)
        for column in range(sizes[1] if sizes[1:] else 1):
            if row == 0:
                columns.append(extract(rewriter, second, column) if sizes[1:] else second)
            dot = rewriter.value(vector.Reduction(rewriter.value(multiply(lanes, columns[column])), kind="add"))
            result = insert(rewriter, dot, result, *(row, column)[: len(sizes)])
    return combine(rewriter, "add", result, op.acc)


@pattern(benefit=4)
def product_as_outer_products(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    """Narrow factors are extended row by row."""
    extension = _extension(op.lhs.type.element, wide := op.acc.type.scalar)
    if not (product := as_product(op)) or not (extension or has_one_element_type(op)):
        return Refusal("it isn't a product of matrices")
    dims, order = op.loop_dims, (product.summed, *product.kept)
    if (refusal := cannot_unroll([dims[product.summed]])) is not None:
        return refusal
    if [dims[loop].scalable for loop in product.kept] == [True, False]:
        return Refusal("an outer product can't be scalable in its rows alone")
    mask = leave_mask(op, rewriter)
    first, second = product.first.arranged(rewriter, order), product.second.arranged(rewriter, order)
    mask, result = mask and transposed(rewriter, mask, order), op.acc
    for step in range(dims[product.summed].size):
        factors = [extract(rewriter, first, step), extract(rewriter, second, step)]
        if extension:
            factors = [rewriter.value(extension(it, result=it.type.with_element(wide))) for it in factors]
        outer = vector.OuterProduct(*factors, result, kind=op.kind)
        result = masked(rewriter, outer, mask and extract(rewriter, mask, step))
    return replace_with_mask(op, rewriter, result)


@pattern(benefit=2)
def contraction_of_single_lanes(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    """With one lane to sum over, it is elementwise."""
    dims, (lhs, rhs, kept) = op.loop_dims, op.loops
    summed = [loop for loop in range(len(dims)) if loop not in kept]
    if any(dims[loop] != UNIT_DIM for loop in summed) or vector.is_masked(op) or not has_one_element_type(op):
        return Refusal("it sums over more than one lane")

    def spread(value: Value, loops: tuple[int, ...]) -> tuple[Value, int]:
        every = (*[loop for loop in kept if loop not in loops], *loops)
        value = broadcast(rewriter, value, vector_of([dims[loop] for loop in every], value.type.scalar))
        units = [loop for loop in loops if loop in summed]
        return Factor(value, every).arranged(rewriter, [*units, *kept]), len(units)

    factors = [extract(rewriter, lanes, *[0] * units) for lanes, units in [spread(op.lhs, lhs), spread(op.rhs, rhs)]]
    return multiply_and_combine(rewriter, op.kind, factors[0], factors[1], op.acc)


@pattern
def unroll_contraction(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    if not has_one_element_type(op):
        return Refusal("its factors can't be brought to the type of the accumulator")
    lhs, rhs, kept = op.loops
    if len(op.iterator_types) == 1:
        mask = leave_mask(op, rewriter)
        products = rewriter.value(op_for_kind("mul", op.lhs.type.element)(op.lhs, op.rhs))
        return replace_with_mask(op, rewriter, masked(rewriter, vector.Reduction(products, op.acc, kind=op.kind), mask))
    # Batch loops go first, and last those that both factors sum over, so that one of these is left in the end.
    loop = min([*lhs, *rhs], key=lambda loop: (loop not in kept, (loop in lhs and loop in rhs) != (loop in kept)))
    one_sided = [it for it in (*lhs, *rhs) if it not in kept and (it in lhs) != (it in rhs)]
    loop = next((it for it in one_sided if op.loop_dims[it] == UNIT_DIM), loop)  # dropping it may leave a product
    if (refusal := _cannot_slice(op, loop)) is not None:
        return refusal
    mask = leave_mask(op, rewriter)
    result = rewriter.constant(0, op.acc.type) if loop in kept else op.acc
    for index in range(op.loop_dims[loop].size):
        factors = [_slice(rewriter, it, _axis(loops, loop), index) for it, loops in ((op.lhs, lhs), (op.rhs, rhs))]
        acc = _slice(rewriter, op.acc, kept.index(loop), index) if loop in kept else result
        part = masked(rewriter, _without_loop(op, loop, *factors, acc), mask and _slice(rewriter, mask, loop, index))
        result = _with_slice(rewriter, part, result, kept.index(loop), index) if loop in kept else part
    return replace_with_mask(op, rewriter, result)


def _axis(loops: Sequence[int], loop: int) -> int | None:
    return loops.index(loop) if loop in loops else None


def _cannot_slice(op: vector.Contract, loop: int) -> Refusal | None:
    dims = op.loop_dims
    orders = [*op.loops, *[tuple(range(len(dims)))] * vector.is_masked(op)]
    unrolled = {it for order in orders if loop in order for it in order[: order.index(loop) + 1]}
    return cannot_unroll([dims[it] for it in unrolled])


def _without_loop(op: vector.Contract, dropped: int, *operands: Value) -> vector.Contract:
    iterators = op.iterator_types[:dropped] + op.iterator_types[dropped + 1 :]
    remaining = [[loop - (loop > dropped) for loop in loops if loop != dropped] for loops in op.loops]
    maps = tuple(AffineMap.projection(len(iterators), loops) for loops in remaining)
    return vector.Contract(*operands, indexing_maps=maps, iterator_types=iterators, kind=op.kind)


def _slice(builder: Builder, whole: Value, axis: int | None, index: int) -> Value:
    """The lanes that have `index` along `axis`."""
    if not axis:
        return whole if axis is None else extract(builder, whole, index)
    dims = dims_of(whole.type)
    type = vector_or_scalar(dims[:axis] + dims[axis + 1 :], whole.type.scalar)
    return _by_rows(builder, type, lambda row: _slice(builder, extract(builder, whole, row), axis - 1, index))


def _with_slice(builder: Builder, part: Value, whole: Value, axis: int, index: int) -> Value:
    if not axis:
        return insert(builder, part, whole, index)

    def make_row(row: int) -> Value:
        old = extract(builder, whole, row)
        return _with_slice(builder, extract(builder, part, row), old, axis - 1, index)

    return _by_rows(builder, whole.type, make_row)


def _by_rows(builder: Builder, type: Type, make_row: Callable[[int], Value]) -> Value:
    assert isinstance(type, VectorType)
    return stacked(builder, builder.constant(0, type), map(make_row, range(type.shape[0])))


UNROLLING = [widen_factors, unroll_contraction]
AS_DOTS = [product_as_dots, *UNROLLING]
AS_OUTER_PRODUCTS = [product_as_outer_products, *UNROLLING]
AS_ELEMENTWISE = [contraction_of_single_lanes, *UNROLLING]
