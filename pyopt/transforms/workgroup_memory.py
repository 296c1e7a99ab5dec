"""Memory that the invocations of a workgroup share: copying to it together, and waiting for each other."""

import math
from collections.abc import Sequence

from pyopt.dialects import gpu, memref, scf, spirv
from pyopt.editions import Change, current_edition
from pyopt.editions.history import FUNC_DIALECT
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms import distribution

NAMED_ADDRESS_SPACES = Change("2023-01-13", "#gpu.address_space in place of numbered memory spaces")

_WORKGROUP_SPACE = 3


def workgroup_space() -> Attribute | None:
    is_named = current_edition().has(NAMED_ADDRESS_SPACES)
    return gpu.AddressSpace.encode("workgroup") if is_named else IntegerAttr(_WORKGROUP_SPACE)


def is_workgroup_memory(value: Value) -> bool:
    space = value.type.space if isinstance(value.type, MemRefType) else None
    if isinstance(space, IntegerAttr):
        return space.value == _WORKGROUP_SPACE
    return space in (gpu.AddressSpace.encode("workgroup"), spirv.StorageClass.encode("Workgroup"))


def barrier() -> Op:
    """Waits for the whole workgroup. The text of 2021 said that in SPIR-V's words."""
    if current_edition().has(FUNC_DIALECT):
        return gpu.Barrier()
    return spirv.ControlBarrier(
        execution_scope="Workgroup", memory_scope="Workgroup", memory_semantics="AcquireRelease"
    )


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
