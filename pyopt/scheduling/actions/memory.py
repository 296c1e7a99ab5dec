"""Promotion, and other changes to single buffers."""

from functools import partial

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects import linalg, memref, tensor, transform
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.scheduling.definitions import action
from pyopt.transforms.bufferization import allocation
from pyopt.transforms.loops.independence import make_loop_independent
from pyopt.transforms.mapping.legality import check_not_permuted_in_place
from pyopt.transforms.memrefs import allocations
from pyopt.transforms.tiling import promotion


@action
def promote(op: transform.Promote, target: linalg.Structured) -> Op:
    views = [position for position, it in enumerate(target.operands) if isinstance(it.owner, memref.SubView)]
    positions = sorted(set(op.operands_to_promote)) or views
    if not positions or not all(0 <= position < len(target.operands) for position in positions):
        raise target.error(f"has no operands {positions} to promote" if positions else "has no subviews to promote")
    check_not_permuted_in_place(target, Aliasing(target), "promoted")
    flags = dict(enumerate(op.use_full_tile_buffers))
    full = [it for it in positions if flags.get(it, op.use_full_tiles_by_default) and not op.use_original_subview_size]
    allocate: promotion.Allocator = partial(
        promotion.allocate_bytes,
        on_stack=op.use_alloca,
        space=op.memory_space,
        alignment=op.alignment,
        exact=op.use_original_subview_size,
    )
    if op.mapping:
        allocate = partial(promotion.allocate_in_memory, space=op.mapping[0])
    copy = promotion.emit_copy_between_barriers if "workgroup" in op.mapping else promotion.emit_copy
    promotion.promote(target, positions, allocate, copy, full)
    return target


@action
def promote_tensor(op: transform.PromoteTensor, tensor: Value) -> Value:
    if not isinstance(tensor.type, TensorType):
        raise op.error(f"can promote only ranked tensors, not '{tensor.type}'")
    return allocation.promote_tensor(tensor, op.memory_space)


@action
def bufferize_to_allocation(
    op: transform.BufferizeToAllocation, target: allocation.Allocatable
) -> tuple[Value, list[Op]]:
    storage = allocation.Storage(op.memory_space, op.alloc_op == memref.Alloca.name, op.emit_dealloc, op.memcpy_op)
    block = target.block
    before = set(block)
    buffer = allocation.bufferize_to_allocation(target, storage, destination_only=op.destination_only)
    return buffer, [inner for inner in block if inner not in before]


@action
def alloca_to_global(op: transform.AllocaToGlobal, target: memref.Alloca) -> tuple[Op, Op]:
    return allocations.alloca_to_global(target)


@action
def multibuffer(op: transform.MultiBuffer, target: memref.Alloc) -> Op:
    return allocations.multibuffer(target, op.factor, skip_analysis=op.skip_analysis)


@action
def erase_dead_buffers(op: transform.EraseDeadBuffers, target: Op) -> None:
    allocations.erase_dead_buffers(target)


@action
def make_buffer_independent(op: transform.MakeBufferIndependent, target: memref.Alloca) -> Op:
    return make_loop_independent(target, op.num_loops)


@action
def make_tensor_independent(op: transform.MakeTensorIndependent, target: tensor.Pad | tensor.Empty) -> Op:
    return make_loop_independent(target, op.num_loops)
