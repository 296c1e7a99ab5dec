"""Where an invocation is in the grid and in its subgroup, shuffles, and barriers."""

from pyopt.conversions.spirv.abi import workgroup_size_of
from pyopt.conversions.spirv.kernels.casts import resized
from pyopt.conversions.spirv.kernels.memory import current_function, declare_global
from pyopt.conversions.spirv.kernels.terms import Term
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import gpu, spirv
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions.shuffles import shuffle_is_valid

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
    built_in, type = _BUILT_INS[op.__class__], spirv.PointerType(VectorType((3,), i32), "Input")
    triple = rewriter.value(spirv.Load(declare_global(rewriter, f"__builtin__{built_in}__", type, built_in)))
    number = rewriter.value(spirv.CompositeExtract.lane(triple, gpu.DIMENSIONS.index(op.dimension)))
    return resized(Term(rewriter, number), rewriter.types.index_type, signed=False).value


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
    return received, shuffle_is_valid(op, rewriter)


@lowering
def workgroup_size(op: gpu.BlockDim, rewriter: SpirvRewriter) -> Outcome:
    size = workgroup_size_of(current_function(rewriter))
    if not size:
        return Refusal("only a kernel itself knows its workgroup size")
    return spirv.Constant.of(size[gpu.DIMENSIONS.index(op.dimension)], rewriter.types.index_type)


@lowering
def barrier(op: gpu.Barrier) -> Outcome:
    """It orders the accesses to storage buffers too, which SPIR-V calls uniform memory."""
    semantics = "AcquireRelease|UniformMemory|WorkgroupMemory"
    return spirv.ControlBarrier(execution_scope="Workgroup", memory_scope="Workgroup", memory_semantics=semantics)
