"""Index arithmetic, loops, conditions and memory accesses that affine maps describe."""

import math
from collections.abc import Sequence

from pyopt.dialects import affine
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.arith.reductions import ATOMIC_KINDS
from pyopt.interpreter.combining import atomic_function, empty_reduction
from pyopt.interpreter.dialects.scf import grid_points
from pyopt.interpreter.faults import Poison, Undefined
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.gathering import load_vector, move_run, store_vector
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.affine_expr import AffineBinary, AffineExpr, AffineVariable, compute
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.types import index


def _evaluate(op: Op, frame: Frame, bound: BoundMap) -> list[int] | Poison:
    """Poison spreads only from the operands that the map uses."""
    inputs, dims = frame.all(bound.operands), bound.map.dims
    results = [_fitting(op, _exact(op, result, inputs[:dims], inputs[dims:])) for result in bound.map.results]
    return first_poison(*results) or results


def _exact(op: Op, expression: AffineExpr, dims: Sequence[Datum], symbols: Sequence[Datum]) -> Datum:
    """Maps are simplified by the laws of whole numbers, so they have no value where wrapping would break those."""
    if isinstance(expression, AffineVariable):
        return (symbols if expression.is_symbolic else dims)[expression.position]
    if not isinstance(expression, AffineBinary):
        return expression.constant
    left, right = _exact(op, expression.left, dims, symbols), _exact(op, expression.right, dims, symbols)
    if expression.operator not in ("+", "*"):
        left, right = _fitting(op, left), _fitting(op, right)
        if isinstance(right, Poison):  # it may be 0
            raise right.reaching(op)
        if right <= 0:
            raise Undefined(op, f"has a divisor that is not positive, on the operands {[*dims, *symbols]}")
    if isinstance(left, Poison) or isinstance(right, Poison):
        return first_poison(left, right)
    return compute(expression.operator, left, right)


def _fitting(op: Op, value: Datum) -> Datum:
    return value if isinstance(value, Poison) or wrap(value, index) == value else Poison(op, "an index overflows")


def _defined(op: Op, frame: Frame, bound: BoundMap) -> list[int]:
    results = _evaluate(op, frame, bound)
    if isinstance(results, Poison):
        raise results.reaching(op)
    return results


@meaning
def apply(op: affine.Apply | affine.Min | affine.Max, frame: Frame) -> Datum:
    results = _evaluate(op, frame, op.bound_map)
    if isinstance(results, Poison):
        return results
    return max(results) if isinstance(op, affine.Max) else min(results)


@meaning
def delinearize(op: affine.DelinearizeIndex, frame: Frame) -> list[Datum]:
    divisors = frame.integers(op.inner_basis)
    if min(divisors, default=1) <= 0:
        raise Undefined(op, f"has {min(divisors)} in its basis, which is not positive")
    if math.prod(divisors) >= 1 << index.bit_width - 1:
        raise Undefined(op, f"divides by the product of {divisors}, which overflows")
    if poison := first_poison(*frame.all(op.operands)):
        return [poison] * len(op.digits)
    rest, digits = frame[op.linear], []
    for bound in reversed(divisors):
        rest, digit = divmod(rest, bound)
        digits.append(digit)
    if poison := first_poison(_fitting(op, math.prod(frame.integers(op.basis)))):
        return [poison] * len(op.digits)
    if op.has_outer_bound and not 0 <= rest < frame.integer(op.basis[0]):
        return [Poison(op, f"the first digit {rest} is not within its bound")] * len(op.digits)
    return [rest, *reversed(digits)]


@meaning
def linearize(op: affine.LinearizeIndex, frame: Frame) -> Datum:
    """It is lowered to products and sums that must not overflow, and these are added up in any order."""
    if poison := first_poison(*frame.all(op.operands)):
        return poison
    digits, bounds = frame.integers(op.digits), [None if it is None else frame.integer(it) for it in op.bounds]
    for digit, bound in zip(digits, bounds, strict=True):
        if op.disjoint and not 0 <= digit < (math.inf if bound is None else bound):
            return Poison(op, f"the digit {digit} is not within its bound, as 'disjoint' promises")
    strides = [math.prod(frame.integers(op.inner_basis[at:])) for at in range(len(digits))]
    terms = [digit * stride for digit, stride in zip(digits, strides, strict=True)]
    extremes = sum(term for term in terms if term > 0), sum(term for term in terms if term < 0)
    return first_poison(*(_fitting(op, number) for number in (*strides, *extremes))) or sum(terms)


def _trips(op: Op, frame: Frame, lower: BoundMap, upper: BoundMap, step: int) -> range:
    return range(max(_defined(op, frame, lower)), min(_defined(op, frame, upper)), step)


@meaning
def for_loop(op: affine.For, frame: Frame) -> Running[Sequence[Datum]]:
    carried: Sequence[Datum] = frame.all(op.inits)
    for trip in _trips(op, frame, op.lower, op.upper, op.step):
        carried = yield from frame.run(op.body, [trip, *carried])
    return carried


@meaning
def parallel(op: affine.Parallel, frame: Frame) -> Running[Sequence[Datum]]:
    axes = zip(op.lower_by_axis, op.upper_by_axis, op.steps, strict=True)
    reductions = list(zip(op.reductions, op.result_types, strict=True))
    totals = [empty_reduction(ATOMIC_KINDS.get(kind), type.scalar) for kind, type in reductions]
    for point in grid_points([_trips(op, frame, *axis) for axis in axes]):
        values = yield from frame.run(op.body, point)
        totals = [atomic_function(*how)(*pair) for how, *pair in zip(reductions, totals, values, strict=True)]
    return totals


@meaning
def conditional(op: affine.If, frame: Frame) -> Running[Sequence[Datum]]:
    constraints = zip(_defined(op, frame, op.constraints), op.condition.equalities, strict=True)
    holds = all(value == 0 if is_equality else value >= 0 for value, is_equality in constraints)
    region = op.then if holds else op.otherwise
    return (yield from frame.run(region)) if region.blocks else ()


@meaning
def load(op: affine.Load, frame: Frame) -> Datum:
    return frame.view(op.memref).load(op, frame.stamp, _defined(op, frame, op.subscripts))


@meaning
def store(op: affine.Store, frame: Frame) -> None:
    frame.view(op.memref).store(op, frame.stamp, _defined(op, frame, op.subscripts), frame[op.value])


@meaning
def vector_load(op: affine.VectorLoad, frame: Frame) -> Datum:
    return load_vector(op, frame, frame.view(op.memref), _defined(op, frame, op.subscripts), op.result.type.shape)


@meaning
def vector_store(op: affine.VectorStore, frame: Frame) -> None:
    store_vector(op, frame, frame.view(op.memref), _defined(op, frame, op.subscripts), frame[op.value])


@meaning
def dma_start(op: affine.DmaStart, frame: Frame) -> None:
    ends = [(frame.view(memref), _defined(op, frame, subscripts)) for memref, subscripts in op.elements[:2]]
    move_run(op, frame, ends, *frame.integers(op.counts))


@meaning
def hint(op: affine.Prefetch | affine.DmaWait, frame: Frame) -> None:
    """There is no cache, and no transfer that is still under way."""
