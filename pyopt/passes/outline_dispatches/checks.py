"""What a function may hold, if its ops are to become kernels."""

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects import bufferization, cf, func, gpu, linalg, memref
from pyopt.dialects.linalg_ext.base import ExtOp
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedTensorType, UnrankedType
from pyopt.ir.tiling import Tileable
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.legality import check_points_apart

Dispatch = linalg.Structured | ExtOp


def check_host(host: func.Func) -> None:
    if len(host.body.blocks) > 1:
        raise host.error("has several blocks, and only straight-line code can be split into kernels")
    if launch.workgroup_size(host) or launch.workgroup_count(host) or any(map(_asks_for_place, host.walk())):
        raise host.error("runs on a grid already, so it can't launch kernels")
    aliasing = Aliasing(host, as_mapped=True)
    for op in host.body.entry:
        if isinstance(op, Dispatch):
            check_operands(op)
            check_points_apart(op, aliasing)
            for inner in op.walk()[1:]:
                check_operands(inner)
        elif op.regions and not isinstance(op, Tileable):
            raise op.error("can't stand around or between kernels; only straight-line code can be split into them")
        elif not _is_host_op(op):
            raise op.error("can't become a kernel: only structured linalg ops, linalg_ext ops and copies can")


def _asks_for_place(op: Op) -> bool:
    """Such an op has no effects, but would give another number in a kernel."""
    return isinstance(op, gpu.GridQuery | gpu.SubgroupQuery) or op.dialect in ("flow", "hal", "nvvm")


def _is_host_op(op: Op) -> bool:
    if isinstance(op, memref.Allocation | memref.Dealloc | memref.Load | memref.Store | cf.Assert | func.Return):
        return True
    if isinstance(op, bufferization.ToBuffer | bufferization.ToTensor):
        return True
    if isinstance(op, gpu.LaunchFunc):
        return not op.token
    return has_no_effects(op) and (not op.operands or not any(isinstance(type, TensorType) for type in op.result_types))


def check_operands(op: Op) -> None:
    for operand in op.operands:
        _check_value(op, operand)


def _check_value(user: Op, value: Value) -> None:
    type = value.type
    if isinstance(type, TensorType | UnrankedTensorType):
        raise user.error(f"uses '{type}', and kernels take memrefs, not tensors; run --fuse-into-kernels first")
    if isinstance(type, UnrankedType) or (isinstance(type, MemRefType) and (type.space or not type.strided)):
        raise user.error(f"uses '{type}', and a kernel's buffers need a rank and strides, and no memory space")
