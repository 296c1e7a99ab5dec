"""What NVIDIA's WMMA instructions demand beyond the ops of the gpu dialect: certain shapes, and aligned matrices."""

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Formula
from pyopt.analysis.views import underlying_buffers
from pyopt.conversions.nvvm.wmma.alignment import MATRIX_ALIGNMENT
from pyopt.dialects import memref, vector
from pyopt.dialects.nvvm.wmma import VARIANTS, Geometry
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import ScalarType, Type, f16, f32, f64
from pyopt.passes.convert_vector_to_gpu.plans import Plan, layout_of
from pyopt.rewrite.conversion import Refused

_ROW_ALIGNMENT = 16
_FACTORS: dict[Type, str] = {f16: "f16", f32: "tf32", f64: "f64"}


def check_wmma(plan: Plan, bounds: Bounds) -> None:
    for op in (*plan.ops, *[source.value.owner for source in plan.sources.values()]):
        if isinstance(op, vector.Contract):
            _check_shape(op, plan)
        elif isinstance(op, vector.TransferRead | vector.TransferWrite) and not _is_aligned(op, bounds):
            raise Refused(f"a matrix must start at a multiple of {MATRIX_ALIGNMENT} bytes, and its rows at one of 16")


def _check_shape(op: vector.Contract, plan: Plan) -> None:
    lhs = plan.sources[op, 0].type if (op, 0) in plan.sources else plan.types[op.lhs]
    (m, k), (_, n) = lhs.shape, op.rhs.type.static_shape
    wanted = Geometry(m, n, k), _FACTORS.get(lhs.element, "s8")
    if not any((variant.geometry, variant.factor) == wanted for variant in VARIANTS):
        raise Refused(f"WMMA has no product of {wanted[0]} for '{lhs.element}'")


def _is_aligned(op: vector.Transfer, bounds: Bounds) -> bool:
    type = op.base.type
    assert isinstance(type, MemRefType) and type.strided and isinstance(type.element, ScalarType)
    size, start = type.element.bit_width // 8, Formula(type.strided.offset or 0)
    for index, stride in zip(op.indices, type.strided.strides, strict=True):
        if stride is None and bounds[index].number != 0:
            return False
        start += bounds[index] * (stride or 0)
    if type.strided.offset is None or not _is_base_aligned(op.base, bounds):
        return False
    return size * start.divisor % MATRIX_ALIGNMENT == size * layout_of(op).lead_dimension % _ROW_ALIGNMENT == 0


def _is_base_aligned(buffer: Value, bounds: Bounds) -> bool:
    """Devices and the lowering align whole buffers. Only `memref.view` moves the base without saying so in the type."""
    view = buffer.owner
    if isinstance(view, memref.View):
        return bounds[view.byte_shift].divisor % MATRIX_ALIGNMENT == 0 and _is_base_aligned(view.source, bounds)
    return all(it is buffer or _is_whole(it, buffer) for it in underlying_buffers(buffer))


def _is_whole(origin: Value, buffer: Value) -> bool:
    return isinstance(origin.type, MemRefType) and origin.type.element is buffer.type.scalar
