"""Reductions over a subgroup or a workgroup."""

from pyopt.conversions.spirv.abi import stated_abi
from pyopt.conversions.spirv.terms import terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, gpu, spirv
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, f16, f32, i1, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions.formulas import Term
from pyopt.transforms.expansions.group_reductions import Reduce, is_uniform, reduce_in_memory, reduce_lanes

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_ON_FLOATS: dict[str, type[spirv.SpirvOp]] = {
    "add": spirv.GroupNonUniformFAdd,
    "mul": spirv.GroupNonUniformFMul,
    "min": spirv.GroupNonUniformFMin,
    "max": spirv.GroupNonUniformFMax,
}
# OpenCL's ops for reductions that all invocations get to.
_UNIFORM: dict[type[Op], type[spirv.SpirvOp]] = {
    spirv.GroupNonUniformFAdd: spirv.GroupFAdd,
    spirv.GroupNonUniformFMul: spirv.GroupFMul,
    spirv.GroupNonUniformFMin: spirv.GroupFMin,
    spirv.GroupNonUniformFMax: spirv.GroupFMax,
    spirv.GroupNonUniformIAdd: spirv.GroupIAdd,
    spirv.GroupNonUniformIMul: spirv.GroupIMul,
    spirv.GroupNonUniformSMin: spirv.GroupSMin,
    spirv.GroupNonUniformSMax: spirv.GroupSMax,
    spirv.GroupNonUniformUMin: spirv.GroupUMin,
    spirv.GroupNonUniformUMax: spirv.GroupUMax,
}
# What each kind is on numbers, and on booleans. As a signed number, true is -1.
_ON_INTEGERS: dict[str, tuple[type[spirv.SpirvOp], type[spirv.SpirvOp]]] = {
    "add": (spirv.GroupNonUniformIAdd, spirv.GroupNonUniformLogicalXor),
    "mul": (spirv.GroupNonUniformIMul, spirv.GroupNonUniformLogicalAnd),
    "minsi": (spirv.GroupNonUniformSMin, spirv.GroupNonUniformLogicalOr),
    "maxsi": (spirv.GroupNonUniformSMax, spirv.GroupNonUniformLogicalAnd),
    "minui": (spirv.GroupNonUniformUMin, spirv.GroupNonUniformLogicalAnd),
    "maxui": (spirv.GroupNonUniformUMax, spirv.GroupNonUniformLogicalOr),
    "and": (spirv.GroupNonUniformBitwiseAnd, spirv.GroupNonUniformLogicalAnd),
    "or": (spirv.GroupNonUniformBitwiseOr, spirv.GroupNonUniformLogicalOr),
    "xor": (spirv.GroupNonUniformBitwiseXor, spirv.GroupNonUniformLogicalXor),
}


def expand_all_reduces(module: Op, only_regions: bool) -> None:
    """Vulkan has no reduction over a workgroup, and no target has one that takes a region."""
    for op in module.walk(gpu.AllReduce):
        if op.kind and only_regions:
            continue
        kernel = op.enclosing(gpu.Func)
        size = kernel and (stated_abi(kernel).workgroup_size or kernel.known_block_size)
        if not size or min(size) < 1:
            raise op.error("must stand in a kernel that states its workgroup size")
        reduce_in_memory(op, size)


@lowering
def group_reduce(op: Reduce, rewriter: SpirvRewriter) -> Outcome:
    assert op.kind
    if isinstance(op, gpu.SubgroupReduce) and op.cluster_size:
        is_native = op.cluster_stride == 1 and rewriter.types.env.allows("GroupNonUniformClustered")
        if not is_native:
            return _reduce_clusters(op, op.cluster_size, rewriter)
    (value,), element = terms_of(op, rewriter), op.value.type.scalar
    if not isinstance(element, FloatType):
        return _reduce(op, _ON_INTEGERS[op.kind][element is i1], value.value, rewriter)
    if op.kind in ("add", "mul") or not rewriter.types.exact:
        return _reduce(op, _ON_FLOATS[op.kind[:3]], value.value, rewriter)
    return _float_extreme(op, op.kind, rewriter)


def _reduce(op: Reduce, kind: type[spirv.SpirvOp], value: Value, rewriter: SpirvRewriter) -> Value:
    scope, uniform = "Subgroup" if isinstance(op, gpu.SubgroupReduce) else "Workgroup", _UNIFORM.get(kind)
    if isinstance(op, gpu.SubgroupReduce) and op.cluster_size:
        size = rewriter.value(spirv.Constant.of(op.cluster_size, i32))
        return rewriter.value(kind(value, size, execution_scope=scope, group_operation="ClusteredReduce"))
    if op.uniform and uniform and not rewriter.types.env.lacks(uniform.needs):
        kind = uniform
    return rewriter.value(kind(value, execution_scope=scope, group_operation="Reduce"))


def _float_extreme(op: Reduce, kind: str, rewriter: SpirvRewriter) -> Value:
    """SPIR-V leaves NaN and the sign of zero open. So this compares integers that are ordered as the floats are."""
    x = Term(rewriter, rewriter.converted(op.value))
    x = x.cast(arith.ExtF, f32) if x.type.scalar is f16 else x
    is_maximum, greatest = kind.startswith("max"), x.format.sign_bit - 1

    def reordered(bits: Term) -> Term:
        """It is its own inverse, and takes the greatest and the least integer to NaNs."""
        return bits ^ bits.apply(arith.ShRSI, x.format.width - 1) & greatest

    keys = reordered(x.bits).unless(x.is_nan(), greatest if is_maximum == kind.endswith("imumf") else ~greatest)
    found = keys.term(_reduce(op, _ON_INTEGERS["maxsi" if is_maximum else "minsi"][0], keys.value, rewriter))
    return x.from_bits(reordered(found)).cast(arith.TruncF, op.value.type.scalar).value


def _reduce_clusters(op: gpu.SubgroupReduce, size: int, rewriter: SpirvRewriter) -> Outcome:
    """By shuffles, which more devices have than clustered reductions."""
    width = rewriter.types.env.limits.subgroup_size
    if not is_uniform(op):
        return Refusal("with clusters, it must be marked 'uniform'")
    if size * op.cluster_stride > width:
        return Refusal(f"its clusters span more than {width} invocations, the target's subgroup_size")
    one = rewriter.value(spirv.Constant.of(1, i32))
    present = rewriter.value(spirv.GroupNonUniformIAdd(one, execution_scope="Subgroup", group_operation="Reduce"))
    return reduce_lanes(op, rewriter, op.value, width, present, size, op.cluster_stride)
