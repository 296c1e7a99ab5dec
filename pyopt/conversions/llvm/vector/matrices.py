"""Lowers products and transposes of matrices to LLVM's matrix intrinsics.

Those take flat vectors that hold a matrix column by column, while `vector.shape_cast` flattens one row by row. So
they see each matrix transposed, and a product is asked for as `(AB)ᵀ = BᵀAᵀ`.
"""

from pyopt.conversions.llvm.elementwise import one_to_one
from pyopt.dialects import llvm, vector
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import combine, reshaped
from pyopt.transforms.vector_lowering.contractions import as_product, has_one_element_type


def _is_matrix(type: Type) -> bool:
    return isinstance(type, VectorType) and type.rank == 2 and not type.is_scalable and llvm.is_compatible(type.element)


@pattern(benefit=2)
def product_as_intrinsic(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    product = as_product(op)
    if not product or op.kind != "add" or vector.is_masked(op) or not has_one_element_type(op):
        return Refusal("it isn't a plain product of matrices")
    if not all(map(_is_matrix, op.operand_types)):
        return Refusal("it needs matrices of a fixed size, and elements that LLVM has")
    (row, column), summed, dims = product.kept, product.summed, op.loop_dims
    rows, columns, depth = dims[row].size, dims[column].size, dims[summed].size
    lhs = reshaped(rewriter, product.first.arranged(rewriter, [row, summed]), [rows * depth])
    rhs = reshaped(rewriter, product.second.arranged(rewriter, [summed, column]), [depth * columns])
    type = VectorType((rows * columns,), op.lhs.type.element)
    flat = llvm.MatrixMultiply(rhs, lhs, lhs_rows=columns, lhs_columns=depth, rhs_columns=rows, result=type)
    return combine(rewriter, "add", op.acc, reshaped(rewriter, rewriter.value(flat), [rows, columns]))


@pattern(benefit=2)
def transpose_as_intrinsic(op: vector.Transpose, rewriter: Rewriter) -> Outcome:
    if op.permutation != (1, 0) or not _is_matrix(op.source.type):
        return Refusal("it needs a matrix of a fixed size, and elements that LLVM has")
    rows, columns = op.source.type.shape
    flat = llvm.MatrixTranspose(reshaped(rewriter, op.source, [rows * columns]), rows=columns, columns=rows)
    return reshaped(rewriter, rewriter.value(flat), [columns, rows])


# The ops of older text are these intrinsics by other names.
PATTERNS = [one_to_one({vector.MatrixMultiply: llvm.MatrixMultiply, vector.FlatTranspose: llvm.MatrixTranspose})]
