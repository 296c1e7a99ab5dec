"""Mapping to a GPU."""

from pyopt.dialects import gpu, transform
from pyopt.ir.operation import Op
from pyopt.scheduling.definitions import action
from pyopt.transforms.mapping.forall import map_to_blocks, map_to_threads


@action
def map_forall_to_blocks(op: transform.MapForallToBlocks, target: Op) -> Op:
    if not (op.generate_gpu_launch or isinstance(target, gpu.Launch)):
        raise target.error("is no gpu.launch; add `generate_gpu_launch` to get one")
    return map_to_blocks(target, op.grid_dims)


@action
def map_nested_forall_to_threads(op: transform.MapNestedForallToThreads, target: gpu.Launch) -> Op:
    map_to_threads(target, op.block_dims, warp_size=op.warp_size, barriers=op.sync_after_distribute)
    return target
