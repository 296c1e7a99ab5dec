"""Lowers ops that treat each lane alone.

LLVM's vectors have one dimension. So `vector<2x3x4xf32>` becomes `!llvm.array<2 x array<3 x vector<4xf32>>>`, and
an op on it is unrolled into one for each row, which is an innermost vector.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product

from pyopt.conversions.llvm.building import blank
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import llvm
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Pattern

_MOST_ROWS = 1 << 16  # each row costs several ops


def has_rows(type: Type) -> bool:
    return isinstance(type, VectorType) and type.rank > 1


def row_type(converted: Type) -> Type:
    """The 1-D vector inside the arrays that a vector has become."""
    return row_type(converted.element) if isinstance(converted, llvm.ArrayType) else converted


def row_of(rewriter: LlvmRewriter, vector: Value, position: Sequence[int]) -> Value:
    """What a converted vector holds at a position in its leading dimensions. With none, that is the vector."""
    return rewriter.value(llvm.ExtractValue(vector, position=tuple(position))) if position else vector


def from_rows(rewriter: LlvmRewriter, type: Type, make_row: Callable[[tuple[int, ...]], Value]) -> Value:
    """A converted value of the source `type`. `make_row` gets each position, which is `()` below two dimensions."""
    if not (isinstance(type, VectorType) and has_rows(type)):
        return make_row(())
    if math.prod(type.shape[:-1]) > _MOST_ROWS:
        raise Refused(f"'{type}' has more than {_MOST_ROWS} rows, which are too many to unroll")
    array = blank(rewriter, rewriter.types.convert(type))
    for position in product(*map(range, type.shape[:-1])):
        array = rewriter.value(llvm.InsertValue(array, make_row(position), position=position))
    return array


def unroll(op: Op, rewriter: LlvmRewriter, compute: Callable[..., Op | Value]) -> Value:
    """Lowers an op with one result by `compute(type, *operands)`, which sees only scalars and 1-D vectors.

    It gets converted operands, and the converted type that it must give.
    """
    converted = rewriter.types.convert(op.result.type)
    type = row_type(converted) if has_rows(op.result.type) else converted

    def make_row(position: tuple[int, ...]) -> Value:
        rows = [row_of(rewriter, rewriter.converted(it), position if has_rows(it.type) else ()) for it in op.operands]
        row = compute(type, *rows)
        return row if isinstance(row, Value) else rewriter.value(row)

    return from_rows(rewriter, op.result.type, make_row)


def unroll_results(op: Op, rewriter: LlvmRewriter, compute: Callable[..., Sequence[Value]]) -> list[Value]:
    """Like `unroll`, for an op with several results. `compute` gets only the operands."""

    @cache
    def rows_at(position: tuple[int, ...]) -> Sequence[Value]:
        return compute(*[row_of(rewriter, operand, position) for operand in rewriter.converted_all(op.operands)])

    def gather(result: Value) -> Value:
        return from_rows(rewriter, result.type, lambda position: rows_at(position)[result.index])

    return list(map(gather, op.results))


def check_floats(op: Op) -> None:
    """A float that LLVM lacks becomes an integer with its bits. That can be moved, but not computed with."""
    for type in (*op.operand_types, *op.result_types):
        if isinstance(type.scalar, FloatType) and not llvm.is_compatible(type.scalar):
            raise Refused(f"LLVM can't compute with '{type.scalar}'")


def one_to_one(counterparts: Mapping[type[Op], type[Op]]) -> Pattern:
    """A pattern that swaps each op for its counterpart, which gets the flags and predicate that both declare."""

    def counterpart(op: Op, rewriter: LlvmRewriter) -> Value:
        check_floats(op)
        kind = counterparts[type(op)]
        names = [field.name for field in op.declaration.attributes if field.name in kind.declaration.fields]
        shared = {name: getattr(op, name) for name in names}
        return unroll(op, rewriter, lambda type, *rows: kind(*rows, result=type, **shared))

    return Pattern(counterpart, kinds=tuple(counterparts), takes_rewriter=True)
