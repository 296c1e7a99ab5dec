"""Picks the way to vectorize an op, for one op or for all that are inside another."""

from collections.abc import Sequence

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects import linalg, memref, tensor, vector
from pyopt.dialects.vector.shapes import Dim
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.patterns import Refusal, Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError
from pyopt.transforms.fusion.common import canonicalizations_of
from pyopt.transforms.fusion.subsets import TRANSFER_PATTERNS
from pyopt.transforms.mapping.legality import check_not_permuted_in_place
from pyopt.transforms.padding.pads import decompose_pad
from pyopt.transforms.vector_lowering import rows, transfers
from pyopt.transforms.vector_patterns import contractions, sinking
from pyopt.transforms.vectorization import copies
from pyopt.transforms.vectorization.pads import padding_into_users
from pyopt.transforms.vectorization.payloads import has_zero, is_lane
from pyopt.transforms.vectorization.structured import (
    has_plain_subscripts,
    is_contraction,
    vectorize_contraction,
    vectorize_structured,
)
from pyopt.transforms.vectorization.windows import vectorize_window

_Eager = linalg.Structured | linalg.Relayout | tensor.InsertSlice | memref.Copy  # padding is vectorized only on request
Vectorizable = _Eager | tensor.Pad


def vectorize(
    op: Vectorizable,
    sizes: Sequence[int | Dim] = (),
    *,
    nd_extract: bool = False,
    assume_full: bool = False,
    as_contraction: bool = False,
) -> None:
    """Replaces `op` with ops on vectors that have a size for each of its loops, by default the static trip counts.

    Lanes past the end of a loop are masked off, unless `assume_full` says that dynamic loops have none. If a loop
    has no known bound, the program asserts that its trips fit. Reductions of floats may round differently.
    """
    rewriter, dims = Rewriter(op), [Dim(size) if isinstance(size, int) else size for size in sizes]
    rewriter.replace(op, _emit(rewriter, op, dims, nd_extract, assume_full, as_contraction))


def vectorize_children(
    root: Op,
    *,
    padding: bool = False,
    nd_extract: bool = False,
    flatten_depthwise: bool = False,
    contractions_of_sums: bool = True,
    lower_permutations: bool = True,
    fold_extensions: bool = False,
) -> None:
    """Vectorizes all ops of static shape in `root`, and tidies the vector ops. Those that don't suit stay."""

    def vectorize_op(op: _Eager, rewriter: Rewriter) -> Sequence[Value] | Refusal:
        try:
            return _emit(rewriter, op, (), nd_extract, flatten=flatten_depthwise)
        except CompileError as error:
            return Refusal(error.diagnostic.message)

    patterns: list[Rule] = [vectorize_op]
    patterns += transfers.PERMUTATIONS * lower_permutations + contractions.FROM_REDUCTIONS * contractions_of_sums
    patterns += [*sinking.PATTERNS, *canonicalizations_of(vector.TransferRead, vector.TransferWrite)]
    patterns += [*TRANSFER_PATTERNS, *contractions.EXTENSIONS * fold_extensions, *rows.STEPS]
    apply_greedily(root, patterns + [padding_into_users, decompose_pad] * padding)


def _emit(
    rewriter: Rewriter,
    op: Vectorizable,
    dims: Sequence[Dim],
    nd_extract: bool,
    assume_full: bool = False,
    as_contraction: bool = False,
    flatten: bool = False,
) -> Sequence[Value]:
    """Raises an error before it builds anything."""
    fits = has_zero if isinstance(op, tensor.InsertSlice) else is_lane
    for operand in op.operands:
        if not fits(element := linalg.element_type_of(operand)):
            raise op.error(f"has elements of type '{element}', which can't be vectorized")
    match op:
        case tensor.Pad():
            return copies.vectorize_pad(rewriter, op, dims)
        case tensor.InsertSlice():
            return copies.vectorize_insertion(rewriter, op, dims)
        case linalg.Relayout():
            return copies.vectorize_relayout(rewriter, op, dims)
        case memref.Copy():
            return copies.vectorize_copy(rewriter, op, dims)
    if len(op.payload().arguments) != len(op.operands) or any(map(op.padding_value, range(len(op.operands)))):
        raise op.error("is of a retired kind that can't be vectorized; run --upgrade first")
    check_not_permuted_in_place(op, Aliasing(op), "vectorized")
    if not has_plain_subscripts(op):
        return vectorize_window(rewriter, op, dims, flatten)
    if as_contraction and is_contraction(op):
        return vectorize_contraction(rewriter, op, dims, assume_full)
    return vectorize_structured(rewriter, op, dims, nd_extract, assume_full)
