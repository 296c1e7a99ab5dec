"""Lowers the ids and sizes of the grid to special registers, and barriers."""

from typing import NamedTuple

from pyopt.conversions.llvm.building import index_value, resize
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import gpu, llvm, nvvm
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.types import i32
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


class _Register(NamedTuple):
    """`limit` is the function's attribute that bounds it. A size may reach the bound, and an id stays below."""

    name: str
    is_size: bool
    limit: str = ""


_REGISTERS: dict[type[Op], _Register] = {
    gpu.ThreadId: _Register("tid", False, "gpu.known_block_size"),
    gpu.BlockDim: _Register("ntid", True, "gpu.known_block_size"),
    gpu.BlockId: _Register("ctaid", False, "gpu.known_grid_size"),
    gpu.GridDim: _Register("nctaid", True, "gpu.known_grid_size"),
    gpu.ClusterBlockId: _Register("cluster.ctaid", False, "gpu.known_cluster_size"),
    gpu.ClusterDimBlocks: _Register("cluster.nctaid", True, "gpu.known_cluster_size"),
    gpu.ClusterId: _Register("clusterid", False),
    gpu.ClusterDim: _Register("nclusterid", True),
}


@lowering
def grid_query(op: gpu.GridQuery, rewriter: LlvmRewriter) -> Value:
    if isinstance(op, gpu.GlobalId):
        kinds = (gpu.BlockId, gpu.BlockDim, gpu.ThreadId)
        block, size, thread = (_query(op, rewriter, kind, op.dimension) for kind in kinds)
        return rewriter.value(llvm.Add(thread, rewriter.value(llvm.Mul(block, size))))
    return _query(op, rewriter, type(op), op.dimension, op.upper_bound)


def _query(op: Op, rewriter: LlvmRewriter, kind: type[Op], dimension: str, bound: int | None = None) -> Value:
    register, function = _REGISTERS[kind], op.enclosing(FunctionLike)
    known = function.attributes.get(register.limit) if function else None
    if bound is None and isinstance(known, DenseArrayAttr) and len(known.values) == len(gpu.DIMENSIONS):
        bound = known.values[gpu.DIMENSIONS.index(dimension)]
    return _read(rewriter, f"{register.name}.{dimension}", int(register.is_size), bound)


def _read(rewriter: LlvmRewriter, register: str, least: int, count: int | None) -> Value:
    """Reads a register as an index. It holds one of `count` numbers from `least` on."""
    range = None
    if count and 0 < count < (1 << 31) - 1 and not rewriter.types.is_2021:
        range = llvm.ConstantRange(i32, least, least + count)
    return resize(rewriter, rewriter.value(nvvm.REGISTERS[register](range=range, result=i32)), rewriter.types.index)


@lowering
def lane_id(op: gpu.LaneId, rewriter: LlvmRewriter) -> Value:
    return _read(rewriter, "laneid", 0, op.upper_bound or nvvm.WARP_SIZE)


@lowering
def subgroup_size(op: gpu.SubgroupSize, rewriter: LlvmRewriter) -> Value:
    return _read(rewriter, "warpsize", nvvm.WARP_SIZE, 1)


@lowering
def subgroup_id(op: gpu.SubgroupId, rewriter: LlvmRewriter) -> Op:
    """Threads fill the warps in the order of their ids, with x changing fastest."""
    thread = _query(op, rewriter, gpu.ThreadId, "z")
    for dimension in "yx":
        thread = rewriter.value(llvm.Mul(thread, _query(op, rewriter, gpu.BlockDim, dimension)))
        thread = rewriter.value(llvm.Add(thread, _query(op, rewriter, gpu.ThreadId, dimension)))
    return llvm.UDiv(thread, index_value(rewriter, nvvm.WARP_SIZE))


@lowering
def num_subgroups(op: gpu.NumSubgroups, rewriter: LlvmRewriter) -> Op:
    width, height, depth = (_query(op, rewriter, gpu.BlockDim, dimension) for dimension in gpu.DIMENSIONS)
    threads = rewriter.value(llvm.Mul(rewriter.value(llvm.Mul(width, height)), depth))
    rounded_up = rewriter.value(llvm.Add(threads, index_value(rewriter, nvvm.WARP_SIZE - 1)))
    return llvm.UDiv(rounded_up, index_value(rewriter, nvvm.WARP_SIZE))


@lowering
def barrier(op: gpu.Barrier) -> Op:
    return nvvm.Barrier0()
