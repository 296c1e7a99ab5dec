"""Products with sparse matrices. Each needs scratch memory, whose size another op gives."""

from collections.abc import Sequence

from pyopt.dialects.gpu.sparse import DenseTensor, ProductPlan, Query, SparseMatrix
from pyopt.dialects.gpu.streams import ASYNC, Command, Request, Token, TokenType
from pyopt.ir.constraints import Index, RankedMemRef
from pyopt.ir.fields import attribute, operand, optional_result, result, variadic_operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, index
from pyopt.syntax.attributes.constraints import AnyTypeKind, I32ArrayKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

Transposition = Enum("gpu.mat_transpose_mode", "NON_TRANSPOSE TRANSPOSE CONJUGATE_TRANSPOSE", bracketed=False)
ProductStep = Enum("gpu.spgemm_work_estimation_or_compute_kind", "WORK_ESTIMATION COMPUTE", bracketed=False)

_VECTORS = "$lhs (`{` $lhs_mode^ `}`)? `,` $rhs `,` $output "
_MATRICES = "$lhs (`{` $lhs_mode^ `}`)? `,` $rhs (`{` $rhs_mode^ `}`)? `,` $output "
_GIVES_SIZE = "attr-dict `into` $compute_type"
_TAKES_SCRATCH = "`,` $scratch attr-dict `:` type($scratch) `into` $compute_type"


class _Product(Request):
    lhs_mode = attribute(Transposition, "modeA", default="NON_TRANSPOSE")
    compute_type = attribute(AnyTypeKind, "computeType")


class _MatrixProduct(_Product):
    rhs_mode = attribute(Transposition, "modeB", default="NON_TRANSPOSE")


class _SparseTimesVector(_Product):
    lhs = operand(SparseMatrix)
    rhs = operand(DenseTensor)
    output = operand(DenseTensor)


class _SparseTimesDense(_MatrixProduct):
    lhs = operand(SparseMatrix)
    rhs = operand(DenseTensor)
    output = operand(DenseTensor)


class _Sampled(_MatrixProduct):
    lhs = operand(DenseTensor)
    rhs = operand(DenseTensor)
    output = operand(SparseMatrix)


class _SparseTimesSparse(_MatrixProduct):
    plan = operand(ProductPlan)
    lhs = operand(SparseMatrix)
    rhs = operand(SparseMatrix)
    output = operand(SparseMatrix)


class _SizeQuery(Query):
    size = result(Index)
    token = optional_result(Token)
    hints = ("bufferSz",)


class SpMVBufferSize(_SparseTimesVector, _SizeQuery, name="gpu.spmv_buffer_size"):
    """The scratch memory that `gpu.spmv` needs."""

    syntax = ASYNC + _VECTORS + _GIVES_SIZE


class SpMV(_SparseTimesVector, Command, name="gpu.spmv"):
    """Multiplies a sparse matrix and a dense vector."""

    scratch = operand(RankedMemRef)
    syntax = ASYNC + _VECTORS + _TAKES_SCRATCH


class SpMMBufferSize(_SparseTimesDense, name="gpu.spmm_buffer_size"):
    """The sizes of the scratch buffers that `gpu.spmm` needs."""

    outputs = variadic_result()  # the sizes and the token, since only one field of results can vary in length
    result_sizes = attribute(I32ArrayKind, "resultSegmentSizes", default=())
    syntax = (
        f"custom<async>($result_sizes, $dependencies) {_MATRICES} attr-dict "
        "`:` custom<sizes>(type($outputs)) `into` $compute_type"
    )

    @property
    def sizes(self) -> Sequence[Value]:
        return self.outputs[:-1] if self.token else self.outputs

    def verify(self) -> None:
        if any(size.type is not index for size in self.sizes):
            raise self.error("must give sizes of type index, and at most one token")
        if self.result_sizes != (len(self.sizes), bool(self.token)):
            raise self.error("needs the numbers of its sizes and tokens in 'resultSegmentSizes'")

    def result_names(self) -> Sequence[str | None]:
        return [None if size.index else "bufferSzs" for size in self.sizes] + ["asyncToken"]

    @classmethod
    def read(cls, reader: Reader) -> Op:
        tokens = [TokenType()] * reader.accept("async")
        op = super().read(reader)
        op.set_attribute("resultSegmentSizes", I32ArrayKind.encode((len(op.results), len(tokens))))
        op.set_result_types([*op.result_types, *tokens])
        return op

    @staticmethod
    def read_sizes(reader: Reader) -> list[Type]:
        return [] if reader.peek("into") else reader.read_types()

    def write_sizes(self, printer: Printer) -> str:
        return printer.types(self.sizes)


class SpMM(_SparseTimesDense, Command, name="gpu.spmm"):
    """Multiplies a sparse and a dense matrix."""

    scratch = variadic_operand(RankedMemRef)
    syntax = ASYNC + _MATRICES + _TAKES_SCRATCH


class SddmmBufferSize(_Sampled, _SizeQuery, name="gpu.sddmm_buffer_size"):
    """The scratch memory that `gpu.sddmm` needs."""

    syntax = ASYNC + _MATRICES + _GIVES_SIZE


class Sddmm(_Sampled, Command, name="gpu.sddmm"):
    """Multiplies two dense matrices, but only where a sparse one has its nonzeros."""

    scratch = operand(RankedMemRef)
    syntax = ASYNC + _MATRICES + _TAKES_SCRATCH


class SpGemmCreateDescr(Query, name="gpu.spgemm_create_descr"):
    """Starts a product of two sparse matrices."""

    plan = result(ProductPlan)
    token = optional_result(Token)
    syntax = ASYNC + "attr-dict"
    hints = ("desc",)


class SpGemmWorkEstimationOrCompute(_SparseTimesSparse, _SizeQuery, name="gpu.spgemm_work_estimation_or_compute"):
    """One step of a product of two sparse matrices. It gives the scratch memory that the step needs."""

    scratch_size = operand(Index)
    scratch = operand(RankedMemRef)
    step = attribute(ProductStep, "kind")
    syntax = (
        f"{ASYNC} `{{` $step `}}` {_MATRICES} `,` $plan `,` $scratch_size `,` $scratch attr-dict "
        "`:` $compute_type `into` type($scratch)"
    )
    hints = ("bufferSzNew",)


class SpGemmCopy(_SparseTimesSparse, Command, name="gpu.spgemm_copy"):
    """Writes the product of two sparse matrices into the third."""

    syntax = ASYNC + _MATRICES + "`,` $plan attr-dict `:` $compute_type"


class SpGemmDestroyDescr(Command, name="gpu.spgemm_destroy_descr"):
    """Ends a product of two sparse matrices."""

    plan = operand(ProductPlan)
    syntax = ASYNC + "$plan attr-dict"
