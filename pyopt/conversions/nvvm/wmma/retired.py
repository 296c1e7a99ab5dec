"""Loads, stores and multiplications become the WMMA ops of 2021, in text of that time."""

from pyopt.conversions.llvm.building import bitcast, index_value
from pyopt.conversions.llvm.descriptors import ALIGNED, OFFSET, STRIDES, Descriptor
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.nvvm.fragments import Fragment, multiplication_of
from pyopt.conversions.nvvm.wmma.intrinsics import Transfer, check_transfer
from pyopt.conversions.nvvm.wmma.registers import registers_of
from pyopt.dialects import gpu, llvm, nvvm
from pyopt.dialects.nvvm import WMMA_ATTRIBUTES
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_LOADS = {
    ("a", "f16"): nvvm.WmmaLoadAF16,
    ("b", "f16"): nvvm.WmmaLoadBF16,
    ("c", "f16"): nvvm.WmmaLoadCF16,
    ("c", "f32"): nvvm.WmmaLoadCF32,
}


@lowering(until=WMMA_ATTRIBUTES)
def load_matrix_2021(op: gpu.SubgroupMmaLoadMatrix, rewriter: LlvmRewriter) -> Op:
    fragment = Fragment.of(op.result.type)
    _check_variant(fragment.variant, op.transpose)
    return _LOADS[fragment.frag, fragment.eltype](*_address_and_stride(op, rewriter), result=fragment.type)


@lowering(until=WMMA_ATTRIBUTES)
def store_matrix_2021(op: gpu.SubgroupMmaStoreMatrix, rewriter: LlvmRewriter) -> Op:
    fragment = Fragment.of(op.matrix.type)
    _check_variant(fragment.variant, op.transpose)
    address, stride = _address_and_stride(op, rewriter)
    kind = nvvm.WmmaStoreF16 if fragment.eltype == "f16" else nvvm.WmmaStoreF32
    return kind(address, registers_of(rewriter, op.matrix), stride)


@lowering(until=WMMA_ATTRIBUTES)
def compute_2021(op: gpu.SubgroupMmaCompute, rewriter: LlvmRewriter) -> Op:
    variant = multiplication_of(op.lhs.type, op.rhs.type, op.acc.type)
    _check_variant(variant, op.a_transpose or op.b_transpose)
    kind = nvvm.WmmaMmaF16 if variant.accumulator == "f16" else nvvm.WmmaMmaF32
    return kind(registers_of(rewriter, op.lhs, op.rhs, op.acc), result=variant.fragment_type("c"))


def _refusal(limit: str) -> Refused:
    return Refused(f"the WMMA ops of 2021 {limit}; today's, which --edition=22 selects, have no such limit")


def _check_variant(variant: nvvm.Variant, transposed: bool) -> None:
    if variant not in (nvvm.HALF_VARIANT, nvvm.SINGLE_VARIANT):
        raise _refusal("multiply only 16x16 matrices of f16, into f16 or f32")
    if transposed:
        raise _refusal("take only row-major matrices")


def _address_and_stride(op: Transfer, rewriter: LlvmRewriter) -> tuple[Value, Value]:
    check_transfer(op, rewriter)
    if rewriter.types.index is not i32:
        raise _refusal("need index-bitwidth=32")
    if op.memref.type.rank != 2:
        raise _refusal("need a memref of two dimensions")
    memref, (row, column) = Descriptor(rewriter, op.memref), rewriter.converted_all(op.indices)
    stride = index_value(rewriter, op.lead_dimension)
    layout = op.memref.type.strided
    row_stride = stride if layout and layout.strides[0] == op.lead_dimension else memref.member(STRIDES, 0)
    distance = rewriter.value(llvm.Add(rewriter.value(llvm.Mul(row_stride, row)), column))
    distance = rewriter.value(llvm.Add(distance, memref.member(OFFSET)))
    address = memref.step(memref.member(ALIGNED), distance)
    return bitcast(rewriter, address, rewriter.types.pointer(i32, rewriter.types.address_space(memref.type))), stride
