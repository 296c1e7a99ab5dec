"""The values that an index can take in a kernel: between which numbers, and in which steps."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from pyopt.dialects import affine, arith, gpu, scf
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineExpr
from pyopt.ir.graph import Block, Value
from pyopt.ir.types import index
from pyopt.transforms.sizes import Size, origin

_REACH = 12  # how many ops back to look
_LIMIT = 2**31  # an index may have only 32 bits on a device, and wrap around past this


class Range(NamedTuple):
    least: int
    most: int

    def plus(self, other: "Range") -> "Range":
        return Range(self.least + other.least, self.most + other.most)

    def times(self, other: "Range") -> "Range":
        corners = [mine * theirs for mine in self for theirs in other]
        return Range(min(corners), max(corners))


def range_of(size: Size, reach: int = _REACH) -> Range | None:
    """The least and the greatest value, given the sizes that the kernel is known to be launched with."""
    size = origin(size)
    if isinstance(size, int):
        return Range(size, size)
    found = _range_of_result(size, reach - 1) if isinstance(size, Value) and size.type is index and reach else None
    return found if found and -_LIMIT <= found.least <= found.most < _LIMIT else None


def _range_of_result(value: Value, reach: int) -> Range | None:
    if loop := _loop_counted_by(value):
        lower, upper = range_of(loop.lower, reach), range_of(loop.upper, reach)
        return Range(lower.least, upper.most - 1) if lower and upper and not loop.unsigned else None
    op = value.owner
    if isinstance(op, gpu.GridQuery):
        return _range_on_grid(op)
    if not isinstance(op, affine.Apply | affine.Min | arith.AddI | arith.MulI):
        return None
    inputs = [found for operand in op.operands if (found := range_of(operand, reach))]
    if len(inputs) < len(op.operands):
        return None
    if isinstance(op, arith.AddI | arith.MulI):
        return inputs[0].plus(inputs[1]) if isinstance(op, arith.AddI) else inputs[0].times(inputs[1])
    variables = dict(zip(op.map.variables, inputs, strict=True))
    results = [found for result in op.map.results if (found := _range_of_formula(result, variables))]
    if len(results) < len(op.map.results):
        return None
    return Range(min(result.least for result in results), min(result.most for result in results))


def _range_on_grid(op: gpu.GridQuery) -> Range | None:
    kernel = op.enclosing(gpu.Func)
    if not kernel or not isinstance(op, gpu.ThreadId | gpu.BlockDim | gpu.BlockId | gpu.GridDim):
        return None
    sizes = kernel.known_block_size if isinstance(op, gpu.ThreadId | gpu.BlockDim) else kernel.known_grid_size
    if not sizes:
        return None
    size = sizes[gpu.DIMENSIONS.index(op.dimension)]
    return Range(0, size - 1) if isinstance(op, gpu.ThreadId | gpu.BlockId) else Range(size, size)


def _range_of_formula(formula: AffineExpr, variables: Mapping[AffineExpr, Range]) -> Range | None:
    match formula:
        case AffineConstant(number):
            return Range(number, number)
        case AffineBinary("+" | "*" as operator, left, right):
            first, second = _range_of_formula(left, variables), _range_of_formula(right, variables)
            return first and second and (first.plus(second) if operator == "+" else first.times(second))
    return variables.get(formula)


def known_divisor(size: Size, reach: int = _REACH) -> int:
    """A number that divides every value of the size. It is 0 if the size is."""
    size = origin(size)
    if isinstance(size, int):
        return abs(size)
    if not (isinstance(size, Value) and reach):
        return 1
    if loop := _loop_counted_by(size):
        return math.gcd(known_divisor(loop.lower, reach - 1), known_divisor(loop.step, reach - 1))
    if not isinstance(op := size.owner, affine.Apply | affine.Min):
        return 1
    divisors = [known_divisor(operand, reach - 1) for operand in op.operands]
    variables = dict(zip(op.map.variables, divisors, strict=True))
    return math.gcd(*[_divisor_of_formula(result, variables) for result in op.map.results])


def _divisor_of_formula(formula: AffineExpr, variables: Mapping[AffineExpr, int]) -> int:
    match formula:
        case AffineConstant(number):
            return abs(number)
        case AffineBinary("+" | "*" as operator, left, right):
            first, second = _divisor_of_formula(left, variables), _divisor_of_formula(right, variables)
            return math.gcd(first, second) if operator == "+" else first * second
    return variables.get(formula, 1)


def _loop_counted_by(value: Value) -> scf.For | None:
    loop = value.owner.parent_op if isinstance(value.owner, Block) else None
    return loop if isinstance(loop, scf.For) and value is loop.induction_variable else None
