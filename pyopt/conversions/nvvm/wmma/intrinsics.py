"""Loads, stores and multiplications become today's WMMA ops."""

from pyopt.conversions.llvm.building import index_value
from pyopt.conversions.llvm.descriptors import Descriptor
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.nvvm.fragments import Fragment, multiplication_of
from pyopt.conversions.nvvm.wmma.registers import registers_of
from pyopt.dialects import gpu, nvvm
from pyopt.dialects.nvvm import WMMA_ATTRIBUTES
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import ScalarType, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_ROW_ALIGNMENT = 16  # bytes

Transfer = gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix


@lowering(since=WMMA_ATTRIBUTES)
def load_matrix(op: gpu.SubgroupMmaLoadMatrix, rewriter: LlvmRewriter) -> Op:
    fragment = Fragment.of(op.result.type)
    return nvvm.WmmaLoad(
        *_address_and_stride(op, rewriter),
        layout=_layout(op.transpose),
        eltype=fragment.eltype,
        frag=fragment.frag,
        result=fragment.type,
        **fragment.variant.geometry._asdict(),
    )


@lowering(since=WMMA_ATTRIBUTES)
def store_matrix(op: gpu.SubgroupMmaStoreMatrix, rewriter: LlvmRewriter) -> Op:
    fragment, registers = Fragment.of(op.matrix.type), registers_of(rewriter, op.matrix)
    address, stride = _address_and_stride(op, rewriter)
    return nvvm.WmmaStore(
        address,
        registers,
        stride,
        layout=_layout(op.transpose),
        eltype=fragment.eltype,
        **fragment.variant.geometry._asdict(),
    )


@lowering(since=WMMA_ATTRIBUTES)
def compute(op: gpu.SubgroupMmaCompute, rewriter: LlvmRewriter) -> Op:
    variant = multiplication_of(op.lhs.type, op.rhs.type, op.acc.type)
    return nvvm.WmmaMma(
        registers_of(rewriter, op.lhs, op.rhs, op.acc),
        layout_a=_layout(op.a_transpose or _is_loaded_transposed(op.lhs)),
        layout_b=_layout(op.b_transpose or _is_loaded_transposed(op.rhs)),
        factor=variant.factor,
        accumulator=variant.accumulator,
        result=variant.fragment_type("c"),
        **variant.geometry._asdict(),
    )


def _is_loaded_transposed(factor: Value) -> bool:
    """A product must name the layout that its factors were loaded with, whether or not it says so itself."""
    return isinstance(factor.owner, gpu.SubgroupMmaLoadMatrix) and bool(factor.owner.transpose)


def _layout(transposed: bool) -> str:
    return "col" if transposed else "row"


def _address_and_stride(op: Transfer, rewriter: LlvmRewriter) -> tuple[Value, Value]:
    check_transfer(op, rewriter)
    return Descriptor(rewriter, op.memref).address(op.indices), index_value(rewriter, op.lead_dimension, i32)


def check_transfer(op: Transfer, rewriter: LlvmRewriter) -> None:
    """What the op's verifier leaves open."""
    memref = op.memref.type
    if len(op.indices) != memref.rank:
        raise Refused(f"it needs one index for each dimension of '{memref}', but has {len(op.indices)}")
    if not 0 <= op.lead_dimension < 1 << 31:
        raise Refused(f"leadDimension must lie between 0 and {(1 << 31) - 1}")
    element = (op.result.type if isinstance(op, gpu.SubgroupMmaLoadMatrix) else op.matrix.type).element
    assert isinstance(element, ScalarType)
    if op.lead_dimension % (multiple := _ROW_ALIGNMENT * 8 // element.bit_width):
        raise op.error(
            f"has the leadDimension {op.lead_dimension}, but tensor cores fault unless rows lie a multiple of "
            f"{_ROW_ALIGNMENT} bytes apart; pad them to a multiple of {multiple} elements"
        )
    if rewriter.types.address_space(memref) not in (nvvm.GENERIC_SPACE, nvvm.GLOBAL_SPACE, nvvm.SHARED_SPACE):
        raise Refused(f"'{memref}' must be in generic (0), global (1) or workgroup (3) memory")
