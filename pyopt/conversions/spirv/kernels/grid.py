"""Where an invocation is in the grid and in its subgroup, shuffles, and barriers."""

from pyopt.conversions.spirv.abi import stated_abi
from pyopt.conversions.spirv.arith.casts import resized
from pyopt.conversions.spirv.memref.allocation import current_function, declare_global
from pyopt.conversions.spirv.terms import Term
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, gpu, spirv
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i1, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions.shuffles import lane_number, rotate_by_shuffle, shuffle_is_valid

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_BUILT_INS: dict[type[Op], str] = {
    gpu.ThreadId: "LocalInvocationId",
    gpu.BlockId: "WorkgroupId",
    gpu.GridDim: "NumWorkgroups",
    gpu.GlobalId: "GlobalInvocationId",
    gpu.LaneId: "SubgroupLocalInvocationId",
    gpu.SubgroupId: "SubgroupId",
    gpu.SubgroupSize: "SubgroupSize",
    gpu.NumSubgroups: "NumSubgroups",
}
_SHUFFLES = {
    "xor": spirv.GroupNonUniformShuffleXor,
    "up": spirv.GroupNonUniformShuffleUp,
    "down": spirv.GroupNonUniformShuffleDown,
    "idx": spirv.GroupNonUniformShuffle,
}


@lowering
def position(op: gpu.ThreadId | gpu.BlockId | gpu.GridDim | gpu.GlobalId, rewriter: SpirvRewriter) -> Outcome:
    return _read_axis(op, _BUILT_INS[op.__class__], rewriter)


def _read_axis(op: gpu.GridQuery, built_in: str, rewriter: SpirvRewriter) -> Value:
    """These have 32 bits in Vulkan, and are as wide as an address in OpenCL."""
    index = rewriter.types.index_type
    type = spirv.PointerType(VectorType((3,), index if rewriter.types.is_opencl else i32), "Input")
    triple = rewriter.value(spirv.Load(declare_global(rewriter, f"__builtin__{built_in}__", type, built_in)))
    number = rewriter.value(spirv.CompositeExtract.lane(triple, gpu.DIMENSIONS.index(op.dimension)))
    return resized(Term(rewriter, number), index, signed=False).value


@lowering
def subgroup_query(op: gpu.SubgroupQuery, rewriter: SpirvRewriter) -> Outcome:
    built_in, type = _BUILT_INS[op.__class__], spirv.PointerType(i32, "Input")
    number = rewriter.value(spirv.Load(declare_global(rewriter, f"__builtin__{built_in}__", type, built_in)))
    return resized(Term(rewriter, number), rewriter.types.index_type, signed=False).value


@lowering
def shuffle(op: gpu.Shuffle, rewriter: SpirvRewriter) -> Outcome:
    width, most = integer_of(op.width), rewriter.types.env.limits.subgroup_size
    if width is not None and not 0 < width <= most:
        return Refusal(f"its width of {width} must lie between 1 and {most}, the target's subgroup_size")
    value, offset = rewriter.converted_all((op.value, op.offset))
    received = rewriter.value(_SHUFFLES[op.mode](value, offset, execution_scope="Subgroup", result=value.type))
    return received, shuffle_is_valid(op, rewriter) if rewriter.types.exact else _inexact_validity(op, rewriter)


def _inexact_validity(op: gpu.Shuffle, rewriter: SpirvRewriter) -> Value:
    """mlir-opt doesn't ask whether this lane lies within the width, and for `xor` and `idx` not about the other."""
    if op.mode in ("xor", "idx"):
        return rewriter.value(spirv.Constant.of(1, i1))
    lane = lane_number(rewriter)
    if op.mode == "up":
        return (lane - lane.term(op.offset)).apply(arith.CmpI, 0, predicate="sge").value
    return (lane + lane.term(op.offset)).apply(arith.CmpI, lane.term(op.width), predicate="ult").value


@lowering
def rotate(op: gpu.Rotate, rewriter: SpirvRewriter) -> Outcome:
    return rotate_by_shuffle(op, rewriter)


@lowering
def broadcast(op: gpu.SubgroupBroadcast, rewriter: SpirvRewriter) -> Outcome:
    value, scope = rewriter.converted(op.value), "Subgroup"
    lane: Value | None = op.lane
    if not lane:  # the first that is active
        own = lane_number(rewriter).value
        lane = rewriter.value(spirv.GroupNonUniformUMin(own, execution_scope=scope, group_operation="Reduce"))
    return spirv.GroupNonUniformShuffle(value, lane, execution_scope=scope, result=value.type)


@lowering
def workgroup_size(op: gpu.BlockDim, rewriter: SpirvRewriter) -> Outcome:
    if size := stated_abi(current_function(rewriter)).workgroup_size:
        return spirv.Constant.of(size[gpu.DIMENSIONS.index(op.dimension)], rewriter.types.index_type)
    if rewriter.types.exact and not rewriter.types.is_opencl:
        return Refusal("only a kernel itself knows its workgroup size")
    return _read_axis(op, "WorkgroupSize", rewriter)


@lowering
def barrier(op: gpu.Barrier, rewriter: SpirvRewriter) -> Outcome:
    """It orders the accesses to global memory too, which mlir-opt's doesn't. Vulkan calls that uniform memory."""
    memory = "CrossWorkgroupMemory|" if rewriter.types.is_opencl else "UniformMemory|"
    semantics = f"AcquireRelease|{memory * rewriter.types.exact}WorkgroupMemory"
    return spirv.ControlBarrier(execution_scope="Workgroup", memory_scope="Workgroup", memory_semantics=semantics)
