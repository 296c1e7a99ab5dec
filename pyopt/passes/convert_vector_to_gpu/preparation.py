"""Brings contractions into the form `C[m, n] += A[m, k] * B[k, n]`, and moves transpositions into reads."""

from pyopt.dialects import arith, vector
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.patterns import Outcome, Rule
from pyopt.rewrite.rewriter import Rewriter

MATMUL_MAPS = tuple(AffineMap.projection(3, loops) for loops in ((0, 2), (2, 1), (0, 1)))

Extension = arith.ExtSI | arith.ExtUI | arith.ExtF


def as_matmul(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    lhs_loops, rhs_loops, kept = map(tuple, op.loops)
    if len(op.iterator_types) != 3 or {len(lhs_loops), len(rhs_loops), len(kept)} != {2} or vector.is_masked(op):
        return None
    (row, column), (summed,) = kept, {0, 1, 2} - set(kept)
    factors = {frozenset(loops): (factor, loops) for factor, loops in ((op.lhs, lhs_loops), (op.rhs, rhs_loops))}
    wanted = (row, summed), (summed, column)
    if tuple(op.indexing_maps) == MATMUL_MAPS or set(factors) != set(map(frozenset, wanted)):
        return None
    lhs, rhs = (_laid_out(rewriter, *factors[frozenset(loops)], loops) for loops in wanted)
    kinds = "parallel", "parallel", "reduction"
    return vector.Contract(lhs, rhs, op.acc, indexing_maps=MATMUL_MAPS, iterator_types=kinds, kind=op.kind)


def _laid_out(rewriter: Rewriter, factor: Value, loops: tuple[int, ...], wanted: tuple[int, ...]) -> Value:
    return factor if loops == wanted else rewriter.value(vector.Transpose(factor, permutation=(1, 0)))


def transpose_of_read(op: vector.Transpose, rewriter: Rewriter) -> Outcome:
    """The new read stands where the old one does, since the buffer may be written after that."""
    extension = op.source.owner if isinstance(op.source.owner, Extension) else None
    read = extension.source.owner if extension else op.source.owner
    if not isinstance(read, vector.TransferRead) or read.mask or vector.is_masked(read):
        return None
    if isinstance(read.base.type.element, VectorType):
        return None
    turned = read.clone()
    turned.result.type = op.result.type.with_element(read.result.type.element)
    results = read.permutation_map.results
    turned.permutation_map = read.permutation_map.replace(results=tuple(results[at] for at in op.permutation))
    turned.stated_in_bounds = tuple(read.in_bounds[at] for at in op.permutation)
    with rewriter.at(read.block, read):
        rewriter.add(turned)
    return type(extension).create(turned.results, op.result_types, extension.attributes) if extension else turned.result


PATTERNS: list[Rule] = [as_matmul, transpose_of_read]
