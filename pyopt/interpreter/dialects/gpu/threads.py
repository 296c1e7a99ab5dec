"""Ids, barriers, and what else a kernel asks of the device."""

from pyopt.dialects import gpu
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.kernels.warps import lane_of, warp_count, warp_of
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.printf import print_values


@meaning
def grid_query(op: gpu.ThreadId | gpu.BlockDim | gpu.BlockId | gpu.GridDim | gpu.GlobalId, frame: Frame) -> int:
    invocation, axis = frame.invocation, gpu.DIMENSIONS.index(op.dimension)
    match op:
        case gpu.ThreadId():
            return invocation.local_id[axis]
        case gpu.BlockDim():
            return invocation.workgroup_size[axis]
        case gpu.BlockId():
            return invocation.workgroup_id[axis]
        case gpu.GridDim():
            return invocation.workgroup_count[axis]
    return invocation.workgroup_id[axis] * invocation.workgroup_size[axis] + invocation.local_id[axis]


@meaning
def cluster_query(op: gpu.ClusterId | gpu.ClusterDim | gpu.ClusterBlockId | gpu.ClusterDimBlocks, frame: Frame) -> int:
    kinds: list[type[gpu.GridQuery]] = [gpu.ClusterId, gpu.ClusterDim, gpu.ClusterBlockId, gpu.ClusterDimBlocks]
    return frame.invocation.cluster_numbers()[kinds.index(type(op))][gpu.DIMENSIONS.index(op.dimension)]


@meaning
def subgroup_query(op: gpu.SubgroupQuery, frame: Frame) -> int:
    match op:
        case gpu.LaneId():
            return lane_of(frame)
        case gpu.SubgroupId():
            return warp_of(frame)
        case gpu.NumSubgroups():
            return warp_count(frame)
    return WARP_SIZE


@meaning
def barrier(op: gpu.Barrier, frame: Frame) -> Running[None]:
    yield Meeting(op)


@meaning
def printf(op: gpu.Printf, frame: Frame) -> None:
    print_values(op, frame, op.format, op.values)


@meaning
def dynamic_shared_memory(op: gpu.DynamicSharedMemory, frame: Frame) -> View:
    return frame.invocation.dynamic_shared_memory(op)
