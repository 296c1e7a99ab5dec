"""What a function may hold, if its ops are to become kernels."""

from collections.abc import Sequence
from itertools import combinations

from pyopt.dialects import func, gpu, linalg, linalg_ext, memref
from pyopt.ir.effects import all_effects, has_no_effects
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.tiling import Tileable
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedTensorType, UnrankedType
from pyopt.transforms import launch
from pyopt.transforms.buffers import may_overlap
from pyopt.transforms.view_indices import View

Dispatch = linalg.Structured | linalg_ext.Reverse


def check_host(host: func.Func) -> None:
    if len(host.body.blocks) > 1:
        raise host.error("has several blocks, and only straight-line code can be split into kernels")
    if launch.workgroup_size(host) or launch.workgroup_count(host) or any(map(_asks_for_place, host.walk())):
        raise host.error("runs on a grid already, so it can't launch kernels")
    for op in host.body.entry:
        check_operands(op)
        if isinstance(op, Dispatch):
            _check_dispatch(op)
        elif op.regions and not isinstance(op, Tileable):
            raise op.error("can't stand around or between kernels; only straight-line code can be split into them")
        elif not _is_host_op(op):
            raise op.error("can't become a kernel: only structured linalg ops, reversals and copies can")
    for argument in host.body.arguments:
        _check_value(host, argument)


def _asks_for_place(op: Op) -> bool:
    """Such an op has no effects, but would give another number in a kernel."""
    return isinstance(op, gpu.GridQuery | gpu.SubgroupQuery) or op.dialect in ("flow", "hal", "nvvm")


def _is_host_op(op: Op) -> bool:
    if isinstance(op, memref.Allocation | memref.Dealloc | func.Return | View):
        return True
    if isinstance(op, gpu.LaunchFunc):
        return not op.token
    return has_no_effects(op) and not any(isinstance(type, MemRefType) for type in op.result_types)


def check_operands(op: Op) -> None:
    for operand in op.operands:
        _check_value(op, operand)


def _check_value(user: Op, value: Value) -> None:
    type = value.type
    if isinstance(type, TensorType | UnrankedTensorType):
        raise user.error(f"uses '{type}', and kernels take memrefs, not tensors")
    if isinstance(type, UnrankedType) or (isinstance(type, MemRefType) and not type.is_static):
        raise user.error(f"uses '{type}', and kernels need static shapes")
    if isinstance(type, MemRefType) and not isinstance(value.owner, View) and (type.layout or type.space):
        raise user.error(f"uses '{type}', and a kernel's buffers can't have a layout or a memory space")


def _check_dispatch(op: Dispatch) -> None:
    """The points of the op will run in no set order, so none may see what another writes."""
    for inner in [inner for region in op.regions for inner in region.walk()]:
        _check_payload(inner, op.outputs)
    first_output = len(op.inputs)
    for first, second in combinations(range(len(op.operands)), 2):
        if second < first_output or not _overlap(op.operands[first], op.operands[second]):
            continue
        if first >= first_output or not _is_in_place(op, first, second):
            raise op.error(f"can't run in parallel: it writes operand #{second}, which may overlap operand #{first}")


def _check_payload(op: Op, outputs: Sequence[Value]) -> None:
    effects = all_effects(op)
    if effects is None or any(effect != "read" for effect, _ in effects):
        raise op.error("may have effects, so the op around it can't run in parallel")
    check_operands(op)
    if effects and any(_overlap(operand, output) for operand in op.operands for output in outputs):
        raise op.error("reads a buffer that the op around it writes, so that op can't run in parallel")


def _is_in_place(op: Dispatch, read: int, written: int) -> bool:
    """Whether each point reads just the element that it alone writes."""
    if not isinstance(op, linalg.Structured) or op.operands[read] is not op.operands[written]:
        return False
    return op.indexing_maps[read] is op.indexing_maps[written] and op.indexing_maps[read].is_permutation


def _overlap(first: Value, second: Value) -> bool:
    if not (isinstance(first.type, MemRefType) and isinstance(second.type, MemRefType)):
        return False
    one, other = first.owner, second.owner
    if isinstance(one, memref.SubView) and isinstance(other, memref.SubView) and one.source is other.source:
        return not one.slice.avoids(other.slice)
    return may_overlap(first, second)
