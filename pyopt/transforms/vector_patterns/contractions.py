"""Forms `vector.contract` and `vector.outerproduct`, and folds into them the ops that arrange their operands."""

from collections.abc import Sequence

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of, rank_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import leave_mask, masked, replace_with_mask, reshaped


def make_contraction(operands: Sequence[Value], loops: Sequence[Sequence[int]], kind: str) -> vector.Contract:
    """`loops` has the loop of each dimension of each operand. They are renumbered without gaps."""
    used = sorted({loop for own in loops for loop in own})
    maps = tuple(AffineMap.projection(len(used), map(used.index, own)) for own in loops)
    iterators = tuple("parallel" if loop in loops[2] else "reduction" for loop in used)
    return vector.Contract(*operands, indexing_maps=maps, iterator_types=iterators, kind=kind)


@pattern
def sum_of_products(op: vector.MultiReduction) -> Outcome:
    product, loops = op.source.owner, range(op.source.type.rank)
    if op.kind != "add" or not (op.acc and op.dims) or not isinstance(product, arith.MulF | arith.MulI):
        return Refusal("it isn't a sum of products")
    return make_contraction(
        [*product.operands, op.acc], [loops, loops, [it for it in loops if it not in op.dims]], "add"
    )


@pattern
def contraction_of_broadcasts(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    operands, loops, dims = list(op.operands), op.loops, op.loop_dims
    for position, factor in enumerate((op.lhs, op.rhs)):
        if isinstance(factor.owner, vector.Broadcast) and (rank := rank_of(source := factor.owner.source.type)):
            repeated = loops[position][:-rank]
            repeats_terms = any(loop not in loops[2] and dims[loop] != UNIT_DIM for loop in repeated)
            if repeated and dims_of(source) == dims_of(factor.type)[-rank:] and not repeats_terms:
                operands[position], loops = factor.owner.source, [*loops]
                loops[position] = loops[position][-rank:]
    lhs, rhs, kept = map(set, loops)
    if operands == list(op.operands) or not kept <= lhs | rhs or not lhs & rhs - kept:
        return Refusal("no factor is a broadcast that it can do without")
    if vector.is_masked(op) and len(lhs | rhs) < len(dims):
        mask = reshaped(rewriter, leave_mask(op, rewriter) or op.lhs, [dims[loop] for loop in sorted(lhs | rhs)])
        return replace_with_mask(op, rewriter, masked(rewriter, make_contraction(operands, loops, op.kind), mask))
    return make_contraction(operands, loops, op.kind)


@pattern
def contraction_of_transposes(op: vector.Contract) -> Outcome:
    operands, loops = list(op.operands), list(op.loops)
    for position, factor in enumerate((op.lhs, op.rhs)):
        if isinstance(factor.owner, vector.Transpose):
            operands[position] = factor.owner.source
            loops[position] = tuple(
                loop for _, loop in sorted(zip(factor.owner.permutation, loops[position], strict=True))
            )
    return operands != list(op.operands) and make_contraction(operands, loops, op.kind)


@pattern
def transpose_of_contraction(op: vector.Transpose) -> Outcome:
    """Applies if it undoes a transpose of the accumulator."""
    inner = op.source.owner
    if not (
        isinstance(inner, vector.Contract)
        and op.source.sole_user
        and isinstance(acc := inner.acc.owner, vector.Transpose)
    ):
        return None
    if any(acc.permutation[axis] != position for position, axis in enumerate(op.permutation)):
        return Refusal("the two transposes don't cancel")
    lhs, rhs, kept = inner.loops
    return make_contraction(
        [inner.lhs, inner.rhs, acc.source], [lhs, rhs, [kept[it] for it in op.permutation]], inner.kind
    )


@pattern
def contraction_of_extensions(op: vector.Contract) -> Op | None:
    """A contraction extends narrow factors itself, and integers as signed ones."""
    lhs, rhs = op.lhs.owner, op.rhs.owner
    if not (isinstance(lhs, arith.ExtF | arith.ExtSI) and type(rhs) is type(lhs) and isinstance(rhs, Op)):
        return None
    factors = [*lhs.operands, *rhs.operands]
    if factors[0].type.scalar is not factors[1].type.scalar or op.lhs.type.element is not op.acc.type.scalar:
        return None
    return make_contraction([*factors, op.acc], op.loops, op.kind)


@pattern
def product_of_row_and_column(op: arith.MulF | arith.MulI) -> Op | None:
    for column, row in (op.operands, op.operands[::-1]):
        if isinstance(column.owner, vector.Transpose) and column.owner.permutation == (1, 0):
            factors = [_repeated_row(column.owner.source), _repeated_row(row)]
            if (
                factors[0]
                and factors[1]
                and (not dims_of(factors[0].type)[0].scalable or dims_of(factors[1].type)[0].scalable)
            ):
                return vector.OuterProduct(factors[0], factors[1])
    return None


def _repeated_row(matrix: Value) -> Value | None:
    maker = matrix.owner
    is_repeated = isinstance(maker, vector.Broadcast) and dims_of(maker.source.type) == dims_of(matrix.type)[1:]
    return maker.operands[0] if is_repeated and isinstance(maker, Op) else None


FROM_REDUCTIONS = [sum_of_products, contraction_of_broadcasts, contraction_of_transposes, transpose_of_contraction]
EXTENSIONS = [contraction_of_extensions]
OUTER_PRODUCTS = [product_of_row_and_column]
