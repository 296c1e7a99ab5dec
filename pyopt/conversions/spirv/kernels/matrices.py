"""Lowers the `gpu.subgroup_mma_*` ops to cooperative matrices."""

from typing import Any

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import gpu, spirv
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_ELEMENTWISE: dict[str, type[Op]] = {
    "addf": spirv.FAdd,
    "subf": spirv.FSub,
    "mulf": spirv.FMul,
    "divf": spirv.FDiv,
    "negatef": spirv.FNegate,
    "extf": spirv.FConvert,
    "addi": spirv.IAdd,
    "subi": spirv.ISub,
    "muli": spirv.IMul,
    "divs": spirv.SDiv,
    "divu": spirv.UDiv,
    "negates": spirv.SNegate,
}


@lowering
def load(op: gpu.SubgroupMmaLoadMatrix, rewriter: SpirvRewriter) -> Outcome:
    return spirv.CooperativeMatrixLoad(**_place(op, rewriter), result=rewriter.types.convert(op.result.type))


@lowering
def store(op: gpu.SubgroupMmaStoreMatrix, rewriter: SpirvRewriter) -> Outcome:
    return spirv.CooperativeMatrixStore(value=rewriter.converted(op.matrix), **_place(op, rewriter))


def _place(op: gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix, rewriter: SpirvRewriter) -> dict[str, Any]:
    """`leadDimension` counts the matrix's elements, and SPIR-V's stride those of the buffer, which may be vectors."""
    stride = op.lead_dimension
    if len(op.indices) != op.memref.type.rank:
        raise Refused(f"it has {len(op.indices)} indices for a memref of rank {op.memref.type.rank}")
    if rewriter.types.exact:
        matrix = op.result if isinstance(op, gpu.SubgroupMmaLoadMatrix) else op.matrix
        stride, rest = divmod(stride * spirv.total_bits(matrix.type.element), spirv.total_bits(op.memref.type.element))
        if rest:
            raise Refused("its leadDimension is no whole number of the memref's elements")
    if not 0 <= stride < 1 << 31:
        raise Refused(f"its leadDimension of {op.lead_dimension} doesn't fit in 32 bits")
    return {
        "pointer": Address(rewriter, op.memref, op.indices).pointer(),
        "stride": rewriter.value(spirv.Constant.of(stride, i32)),
        "matrix_layout": "ColumnMajor" if op.transpose else "RowMajor",
    }


@lowering
def multiply(op: gpu.SubgroupMmaCompute, rewriter: SpirvRewriter) -> Outcome:
    """SPIR-V takes integers as unsigned, whatever their type, unless a flag says otherwise."""
    signed = [flag for flag, factor in (("ASigned", op.lhs), ("BSigned", op.rhs)) if factor.type.element is gpu.si8]
    flags = "|".join([*signed, "CSigned", "ResultSigned"]) if signed and rewriter.types.exact else None
    return spirv.CooperativeMatrixMulAdd(*rewriter.converted_all(op.operands), matrix_operands=flags)


@lowering
def constant(op: gpu.SubgroupMmaConstantMatrix, rewriter: SpirvRewriter) -> Outcome:
    return spirv.CompositeConstruct([rewriter.converted(op.value)], result=rewriter.types.convert(op.result.type))


@lowering
def elementwise(op: gpu.SubgroupMmaElementwise, rewriter: SpirvRewriter) -> Outcome:
    kind, operands = _ELEMENTWISE.get(op.operation), rewriter.converted_all(op.arguments)
    if not kind or len(operands) != len(kind.declaration.operands):
        return Refusal(f"cooperative matrices have no '{op.operation}' of {len(operands)} operands")
    if op.operation == "mulf":
        for matrix, factor in (operands[::-1], operands):
            if isinstance(factor.owner, spirv.CompositeConstruct):
                return spirv.MatrixTimesScalar(matrix, factor.owner.constituents[0], result=matrix.type)
    return kind.create(operands, [rewriter.types.convert(op.result.type)])


@lowering
def extract(op: gpu.SubgroupMmaExtractThreadLocal, rewriter: SpirvRewriter) -> Outcome:
    return spirv.CompositeExtract(rewriter.converted(op.matrix), indices=(_position(op.indices),))


@lowering
def insert(op: gpu.SubgroupMmaInsertThreadLocal, rewriter: SpirvRewriter) -> Outcome:
    return spirv.CompositeInsert(*rewriter.converted_all((op.value, op.matrix)), indices=(_position(op.indices),))


def _position(indices: tuple[Value, ...]) -> int:
    position = integer_of(indices[0]) if len(indices) == 1 else None
    if position is None or not 0 <= position < 1 << 31:
        raise Refused("it needs one constant index")
    return position
