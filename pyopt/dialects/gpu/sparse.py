"""Sparse and dense matrices as a vendor's library holds them, behind handles."""

from collections.abc import Sequence

from pyopt.dialects.gpu.streams import ASYNC, Command, Request, Token
from pyopt.ir.constraints import Index, RankedMemRef, exactly
from pyopt.ir.fields import attribute, operand, optional_result, result, variadic_operand
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.attributes.enums import Enum


class DenseTensorType(DialectType, name="gpu.sparse.dntensor_handle"):
    """A dense vector or matrix that the library knows."""


class SparseMatrixType(DialectType, name="gpu.sparse.spmat_handle"):
    """A sparse matrix that the library knows."""


class ProductPlanType(DialectType, name="gpu.sparse.spgemmop_handle"):
    """The library's state while it multiplies two sparse matrices."""


DenseTensor, SparseMatrix = exactly(DenseTensorType()), exactly(SparseMatrixType())
ProductPlan = exactly(ProductPlanType())
Pruning = Enum("gpu.prune_2to4_spmat_flag", "NONE PRUNE_ONLY PRUNE_AND_CHECK", bracketed=False)


class Query(Request):
    """A request with results before its token, which print under the names in `hints`."""

    hints: tuple[str, ...] = ()

    def result_names(self) -> Sequence[str]:
        return [*self.hints, "asyncToken"]


class CreateDnTensor(Query, name="gpu.create_dn_tensor"):
    """Describes a buffer as a dense vector or matrix."""

    memref = operand(RankedMemRef)
    sizes = variadic_operand(Index)
    tensor = result(DenseTensor)
    token = optional_result(Token)
    syntax = ASYNC + "$memref `,` $sizes attr-dict `:` type($sizes) `into` type($memref)"
    hints = ("dnTensor",)


class DestroyDnTensor(Command, name="gpu.destroy_dn_tensor"):
    """Releases the handle of a dense vector or matrix."""

    tensor = operand(DenseTensor)
    syntax = ASYNC + "$tensor attr-dict"


class CreateSparse(Query):
    rows = operand(Index)
    columns = operand(Index)
    matrix = result(SparseMatrix)
    token = optional_result(Token)
    hints = ("spmat",)


class CreateFromThreeBuffers(CreateSparse):
    nonzeros = operand(Index)
    outer = operand(RankedMemRef)
    inner = operand(RankedMemRef)
    values = operand(RankedMemRef)
    syntax = ASYNC + (
        "$rows `,` $columns `,` $nonzeros `,` $outer `,` $inner `,` $values attr-dict "
        "`:` type($outer) `,` type($inner) `,` type($values)"
    )


class CreateCoo(CreateFromThreeBuffers, name="gpu.create_coo"):
    """Describes a sparse matrix by the row, the column and the value of each nonzero."""


class CreateCsr(CreateFromThreeBuffers, name="gpu.create_csr"):
    """Describes a sparse matrix by where each row starts, and the column and value of each nonzero."""


class CreateCsc(CreateFromThreeBuffers, name="gpu.create_csc"):
    """Describes a sparse matrix by where each column starts, and the row and value of each nonzero."""


class CreateCooAos(CreateSparse, name="gpu.create_coo_aos"):
    """Like `gpu.create_coo`, with rows and columns in turns in one buffer."""

    nonzeros = operand(Index)
    indices = operand(RankedMemRef)
    values = operand(RankedMemRef)
    syntax = ASYNC + (
        "$rows `,` $columns `,` $nonzeros `,` $indices `,` $values attr-dict `:` type($indices) `,` type($values)"
    )


class CreateBsr(CreateSparse, name="gpu.create_bsr"):
    """Like `gpu.create_csr`, for a matrix of dense blocks."""

    nonzeros = operand(Index)
    block_rows = operand(Index)
    block_columns = operand(Index)
    outer = operand(RankedMemRef)
    inner = operand(RankedMemRef)
    values = operand(RankedMemRef)
    syntax = ASYNC + (
        "$rows `,` $columns `,` $nonzeros `,` $block_rows `,` $block_columns `,` $outer `,` $inner `,` $values "
        "attr-dict `:` type($outer) `,` type($inner) `,` type($values)"
    )


class Create2To4SpMat(CreateSparse, name="gpu.create_2to4_spmat"):
    """Describes a dense buffer as a matrix in which at most two of every four elements are nonzero."""

    pruning = attribute(Pruning, "pruneFlag", default="PRUNE_AND_CHECK")
    memref = operand(RankedMemRef)
    syntax = ASYNC + "`{` $pruning `}` $rows `,` $columns `,` $memref attr-dict `:` type($memref)"
    hints = ("spMat",)


class DestroySpMat(Command, name="gpu.destroy_sp_mat"):
    """Releases the handle of a sparse matrix."""

    matrix = operand(SparseMatrix)
    syntax = ASYNC + "$matrix attr-dict"


class SpMatGetSize(Query, name="gpu.spmat_get_size"):
    """The numbers of rows, columns and nonzeros of a sparse matrix."""

    matrix = operand(SparseMatrix)
    rows = result(Index)
    columns = result(Index)
    nonzeros = result(Index)
    token = optional_result(Token)
    syntax = ASYNC + "$matrix attr-dict"
    hints = ("rows", "cols", "nnz")


class SetCsrPointers(Command, name="gpu.set_csr_pointers"):
    """Gives a sparse matrix other buffers."""

    matrix = operand(SparseMatrix)
    outer = operand(RankedMemRef)
    inner = operand(RankedMemRef)
    values = operand(RankedMemRef)
    syntax = ASYNC + (
        "$matrix `,` $outer `,` $inner `,` $values attr-dict `:` type($outer) `,` type($inner) `,` type($values)"
    )
