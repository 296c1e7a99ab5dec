"""Lowers the `gpu.subgroup_mma_*` ops. Loads, stores and multiplications have a form for 2021 and one for today."""

from collections.abc import Callable, Sequence

from pyopt.dialects import gpu, llvm, nvvm
from pyopt.dialects.nvvm import WMMA_ATTRIBUTES
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, f16, f32, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Refusal, pattern
from pyopt.support.diagnostics import plural
from pyopt.transforms.llvm.building import bitcast, blank, constant, index_value, lane_of, vector_of
from pyopt.transforms.llvm.descriptors import ALIGNED, OFFSET, Descriptor
from pyopt.transforms.llvm.fragments import Fragment, multiplication_of
from pyopt.transforms.llvm.types import Lowering, address_space

Transfer = gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix

# Today's form.


@pattern(since=WMMA_ATTRIBUTES)
def load_matrix(op: gpu.SubgroupMmaLoadMatrix, rewriter: Lowering) -> Op:
    fragment = Fragment.of(op.result.type)
    return nvvm.WmmaLoad(
        *_address_and_stride(op, rewriter),
        layout=_layout(op.transpose),
        eltype=fragment.eltype,
        frag=fragment.frag,
        result=fragment.type,
        **fragment.variant.geometry._asdict(),
    )


@pattern(since=WMMA_ATTRIBUTES)
def store_matrix(op: gpu.SubgroupMmaStoreMatrix, rewriter: Lowering) -> Op:
    fragment, registers = Fragment.of(op.matrix.type), _registers(rewriter, op.matrix)
    address, stride = _address_and_stride(op, rewriter)
    return nvvm.WmmaStore(
        address,
        registers,
        stride,
        layout=_layout(op.transpose),
        eltype=fragment.eltype,
        **fragment.variant.geometry._asdict(),
    )


@pattern(since=WMMA_ATTRIBUTES)
def compute(op: gpu.SubgroupMmaCompute, rewriter: Lowering) -> Op:
    variant = multiplication_of(op.lhs.type, op.rhs.type, op.acc.type)
    return nvvm.WmmaMma(
        _registers(rewriter, op.lhs, op.rhs, op.acc),
        layout_a=_layout(op.a_transpose),
        layout_b=_layout(op.b_transpose),
        factor=variant.factor,
        accumulator=variant.accumulator,
        result=variant.fragment_type("c"),
        **variant.geometry._asdict(),
    )


def _layout(transposed: bool) -> str:
    return "col" if transposed else "row"


def _address_and_stride(op: Transfer, rewriter: Lowering) -> tuple[Value, Value]:
    _check_transfer(op)
    return Descriptor(rewriter, op.memref).address(op.indices), index_value(rewriter, op.lead_dimension, i32)


def _check_transfer(op: Transfer) -> None:
    """What the op's verifier leaves open."""
    memref = op.memref.type
    if len(op.indices) != memref.rank:
        raise Refused(f"it needs one index for each dimension of '{memref}', but has {len(op.indices)}")
    if not 0 <= op.lead_dimension < 1 << 31:
        raise Refused(f"leadDimension must lie between 0 and {(1 << 31) - 1}")
    if address_space(memref) not in (nvvm.GENERIC_SPACE, nvvm.GLOBAL_SPACE, nvvm.SHARED_SPACE):
        raise Refused(f"'{memref}' must be in generic (0), global (1) or workgroup (3) memory")


# The form of 2021.

_LOADS_2021 = {
    ("a", "f16"): nvvm.WmmaLoadAF16,
    ("b", "f16"): nvvm.WmmaLoadBF16,
    ("c", "f16"): nvvm.WmmaLoadCF16,
    ("c", "f32"): nvvm.WmmaLoadCF32,
}


@pattern(until=WMMA_ATTRIBUTES)
def load_matrix_2021(op: gpu.SubgroupMmaLoadMatrix, rewriter: Lowering) -> Op:
    fragment = Fragment.of(op.result.type)
    _check_2021(fragment.variant, op.transpose)
    return _LOADS_2021[fragment.frag, fragment.eltype](*_address_and_stride_2021(op, rewriter), result=fragment.type)


@pattern(until=WMMA_ATTRIBUTES)
def store_matrix_2021(op: gpu.SubgroupMmaStoreMatrix, rewriter: Lowering) -> Op:
    fragment = Fragment.of(op.matrix.type)
    _check_2021(fragment.variant, op.transpose)
    address, stride = _address_and_stride_2021(op, rewriter)
    kind = nvvm.WmmaStoreF16 if fragment.eltype == "f16" else nvvm.WmmaStoreF32
    return kind(address, _registers(rewriter, op.matrix), stride)


@pattern(until=WMMA_ATTRIBUTES)
def compute_2021(op: gpu.SubgroupMmaCompute, rewriter: Lowering) -> Op:
    variant = multiplication_of(op.lhs.type, op.rhs.type, op.acc.type)
    _check_2021(variant, op.a_transpose or op.b_transpose)
    kind = nvvm.WmmaMmaF16 if variant.accumulator == "f16" else nvvm.WmmaMmaF32
    return kind(_registers(rewriter, op.lhs, op.rhs, op.acc), result=variant.fragment_type("c"))


def _refusal_2021(limit: str) -> Refused:
    return Refused(f"the WMMA ops of 2021 {limit}; today's, which --edition=22 selects, have no such limit")


def _check_2021(variant: nvvm.Variant, transposed: bool) -> None:
    if variant not in (nvvm.HALF_VARIANT, nvvm.SINGLE_VARIANT):
        raise _refusal_2021("multiply only 16x16 matrices of f16, into f16 or f32")
    if transposed:
        raise _refusal_2021("take only row-major matrices")


def _address_and_stride_2021(op: Transfer, rewriter: Lowering) -> tuple[Value, Value]:
    """The leading dimension also separates the rows of the memref, whatever strides that has."""
    _check_transfer(op)
    if rewriter.types.index is not i32:
        raise _refusal_2021("need index-bitwidth=32")
    if op.memref.type.rank != 2:
        raise _refusal_2021("need a memref of two dimensions")
    memref, (row, column) = Descriptor(rewriter, op.memref), rewriter.converted_all(op.indices)
    stride = index_value(rewriter, op.lead_dimension)
    distance = rewriter.value(llvm.Add(rewriter.value(llvm.Mul(stride, row)), column))
    distance = rewriter.value(llvm.Add(distance, memref.member(OFFSET)))
    address = memref.step(memref.member(ALIGNED), distance)
    return bitcast(rewriter, address, rewriter.types.pointer(i32, address_space(memref.type))), stride


# Constants and elementwise ops. Which elements a thread holds is unspecified, but the same for matrices of one type.


@pattern
def constant_matrix(op: gpu.SubgroupMmaConstantMatrix, rewriter: Lowering) -> Value:
    fragment, lanes = Fragment.of(op.result.type), rewriter.converted(op.value)
    if isinstance(fragment.lanes_type, VectorType):
        lanes = vector_of(rewriter, fragment.lanes_type, lambda _: rewriter.converted(op.value))
    register = bitcast(rewriter, lanes, fragment.registers[0])
    return _fragment_of(rewriter, fragment, lambda _: register)


_BINARY_ON_FLOATS = {"addf": llvm.FAdd, "subf": llvm.FSub, "mulf": llvm.FMul, "divf": llvm.FDiv}
_BINARY_ON_INTEGERS = {"addi": llvm.Add, "subi": llvm.Sub, "muli": llvm.Mul, "divs": llvm.SDiv, "divu": llvm.UDiv}


@pattern
def elementwise(op: gpu.SubgroupMmaElementwise, rewriter: Lowering) -> Value:
    if op.operation == "extf":
        return _extend(op, rewriter)
    return _map_registers(op, rewriter, lambda operands: _combine(rewriter, op.operation, operands))


@pattern(benefit=2)
def exact_extremum(op: gpu.SubgroupMmaElementwise, rewriter: Lowering) -> Value | Refusal:
    """Unlike `_extremum`, this orders -0 below +0, and gives nothing that mlir-translate rejects."""
    if op.operation not in ("maxf", "minf"):
        return Refusal("it is neither maxf nor minf")
    kind = llvm.Maximum if op.operation == "maxf" else llvm.Minimum
    return _map_registers(op, rewriter, lambda operands: rewriter.value(kind(*operands)))


def _map_registers(
    op: gpu.SubgroupMmaElementwise, rewriter: Lowering, combine: Callable[[Sequence[Value]], Value]
) -> Value:
    _check_elementwise(op)
    fragment = Fragment.of(op.result.type)

    def make_register(position: int) -> Value:
        registers = [_register(rewriter, matrix, position) for matrix in op.arguments]
        lanes = combine([bitcast(rewriter, register, fragment.lanes_type) for register in registers])
        return bitcast(rewriter, lanes, fragment.registers[position])

    return _fragment_of(rewriter, fragment, make_register)


def _check_elementwise(op: gpu.SubgroupMmaElementwise) -> None:
    """The op's verifier takes any matrices."""
    matrix, count = op.result.type, 1 if op.operation.startswith("negate") else 2
    if op.operand_types != (matrix,) * count:
        raise Refused(f"'{op.operation}' takes {plural(count, 'operand')} of the result's type")
    is_on_floats = op.operation.endswith("f")
    if isinstance(matrix.element, FloatType) != is_on_floats:
        raise Refused(f"'{op.operation}' takes matrices of {'floats' if is_on_floats else 'integers'}")


def _combine(rewriter: Lowering, operation: str, operands: Sequence[Value]) -> Value:
    match operation:
        case "negatef":
            return rewriter.value(llvm.FNeg(*operands))
        case "negates":
            return rewriter.value(llvm.Sub(constant(rewriter, 0, operands[0].type), *operands))
        case "maxf" | "minf":
            return _extremum(rewriter, "ogt" if operation == "maxf" else "olt", *operands)
    return rewriter.value((_BINARY_ON_FLOATS | _BINARY_ON_INTEGERS)[operation](*operands))


def _extremum(rewriter: Lowering, predicate: str, lhs: Value, rhs: Value) -> Value:
    """The operand that wins the comparison, or NaN if either is one. This is mlir-opt's sequence, op for op."""
    winner = rewriter.value(llvm.Select(rewriter.value(llvm.FCmp(lhs, rhs, predicate=predicate)), lhs, rhs))
    is_unordered = rewriter.value(llvm.FCmp(lhs, rhs, predicate="uno"))
    element = lhs.type.scalar
    assert isinstance(element, FloatType)
    nan = rewriter.value(llvm.Constant(value=FloatAttr(element.format.nan, element), result=lhs.type))
    return rewriter.value(llvm.Select(is_unordered, nan, winner))


def _extend(op: gpu.SubgroupMmaElementwise, rewriter: Lowering) -> Value:
    """This takes accumulators of f16 and of f32 to keep their elements in one order, which PTX leaves open."""
    matrix = op.result.type
    if (matrix.role, matrix.element) != ("COp", f32) or op.operand_types != (matrix.replace(element=f16),):
        raise Refused("'extf' takes one \"COp\" matrix of f16, and gives the same matrix of f32")
    pairs = _registers(rewriter, op.arguments[0])

    def make_register(position: int) -> Value:
        return rewriter.value(llvm.FPExt(lane_of(rewriter, pairs[position // 2], position % 2), result=f32))

    return _fragment_of(rewriter, Fragment.of(matrix), make_register)


# The registers of a fragment. A single one stands bare, without a struct, if it is an f64.


def _position(rewriter: Lowering, position: int) -> tuple[int, ...]:
    return llvm.NarrowPosition([position]) if rewriter.types.is_2021 else (position,)


def _register(rewriter: Lowering, matrix: Value, position: int) -> Value:
    fragment = rewriter.converted(matrix)
    if not isinstance(fragment.type, llvm.StructType):
        return fragment
    return rewriter.value(llvm.ExtractValue(fragment, position=_position(rewriter, position)))


def _registers(rewriter: Lowering, *matrices: Value[gpu.MmaMatrixType]) -> list[Value]:
    return [
        _register(rewriter, matrix, position)
        for matrix in matrices
        for position in range(len(Fragment.of(matrix.type).registers))
    ]


def _fragment_of(rewriter: Lowering, fragment: Fragment, make_register: Callable[[int], Value]) -> Value:
    if not isinstance(fragment.type, llvm.StructType):
        return make_register(0)
    struct = blank(rewriter, fragment.type)
    for position in range(len(fragment.registers)):
        register = make_register(position)
        struct = rewriter.value(llvm.InsertValue(struct, register, position=_position(rewriter, position)))
    return struct


PATTERNS = [
    load_matrix,
    store_matrix,
    compute,
    load_matrix_2021,
    store_matrix_2021,
    compute_2021,
    constant_matrix,
    elementwise,
]
