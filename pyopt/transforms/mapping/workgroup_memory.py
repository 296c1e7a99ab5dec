"""Memory that the invocations of a workgroup share, and copying to it together."""

import math
from collections.abc import Sequence

from pyopt.dialects import gpu, memref, scf, spirv
from pyopt.dialects.gpu.spelling import WORKGROUP_SPACE
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping import distribution


def is_workgroup_memory(value: Value) -> bool:
    space = value.type.space if isinstance(value.type, MemRefType) else None
    if isinstance(space, IntegerAttr):
        return space.value == WORKGROUP_SPACE
    return space in (gpu.AddressSpace.encode("workgroup"), spirv.StorageClass.encode("Workgroup"))


def distribute_copy(loop: scf.Parallel, operands: Sequence[Value], workgroup_size: Sequence[int] | None) -> None:
    """Shares the loops of a copy out among all invocations, whatever the workgroup's shape."""
    flat = distribution.collapse(loop)
    everyone = [distribution.whole_workgroup(Rewriter(flat))]
    length = _allocated_elements(operands)
    if workgroup_size and length is not None and length <= math.prod(workgroup_size):
        distribution.distribute_one_each(flat, everyone)
    else:
        distribution.distribute_cyclically(flat, everyone)


def _allocated_elements(operands: Sequence[Value]) -> int | None:
    """A copy to or from a view of a workgroup buffer moves no more elements than that buffer has."""
    match next((operand.owner for operand in operands if is_workgroup_memory(operand)), None):
        case memref.SubView(source=buffer) if isinstance(buffer.owner, memref.Alloc) and buffer.type.is_static:
            return buffer.type.element_count
    return None


def declare_workgroup_memory(kernel: gpu.Func) -> None:
    """Makes attributions of the static buffers that the kernel allocates there and never frees."""
    if kernel.private_attributions or kernel.workgroup_attrib_attrs:
        return
    entry = kernel.body.entry
    for op in entry:
        if _is_workgroup_buffer(op):
            rewriter = Rewriter(op)
            rewriter.replace(op, entry.add_argument(op.result.type, op.location))
            kernel.workgroup_count = (kernel.workgroup_count or 0) + 1
            rewriter.changed(kernel)


def _is_workgroup_buffer(op: Op) -> bool:
    if not isinstance(op, memref.Alloc) or any(isinstance(user, memref.Dealloc) for user in op.result.users):
        return False
    return is_workgroup_memory(op.result) and not op.operands
