"""Reductions over a subgroup or a workgroup."""

from pyopt.conversions.spirv.abi import stated_abi
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, gpu, spirv
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, f16, f32, i1, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions.formulas import Term
from pyopt.transforms.expansions.group_reductions import mark_uniform, reduce_in_memory, reduce_lanes

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_ON_FLOATS: dict[str, type[Op]] = {"add": spirv.GroupNonUniformFAdd, "mul": spirv.GroupNonUniformFMul}
# What each kind is on numbers, and on booleans. As a signed number, true is -1.
_ON_INTEGERS: dict[str, tuple[type[Op], type[Op]]] = {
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


def expand_all_reduces(module: Op) -> None:
    """Vulkan has no reduction over a workgroup."""
    mark_uniform(module)
    for op in module.walk(gpu.AllReduce):
        kernel = op.enclosing(gpu.Func)
        size = kernel and (stated_abi(kernel).workgroup_size or kernel.known_block_size)
        if not size or min(size) < 1:
            raise op.error("must stand in a kernel that states its workgroup size")
        reduce_in_memory(op, size)


@lowering
def subgroup_reduce(op: gpu.SubgroupReduce, rewriter: SpirvRewriter) -> Outcome:
    assert op.kind
    if op.cluster_size:
        return _reduce_clusters(op, op.cluster_size, rewriter)
    element = op.value.type.scalar
    if not isinstance(element, FloatType):
        return _reduce(rewriter, _ON_INTEGERS[op.kind][element is i1], op.value)
    if op.kind in _ON_FLOATS:
        return _reduce(rewriter, _ON_FLOATS[op.kind], op.value)
    return _float_extreme(op, op.kind, rewriter)


def _reduce(rewriter: SpirvRewriter, kind: type[Op], value: Value) -> Value:
    return rewriter.value(kind(rewriter.converted(value), execution_scope="Subgroup", group_operation="Reduce"))


def _float_extreme(op: gpu.SubgroupReduce, kind: str, rewriter: SpirvRewriter) -> Value:
    """SPIR-V leaves NaN and the sign of zero open. So this compares integers that are ordered as the floats are."""
    x = Term(rewriter, rewriter.converted(op.value))
    x = x.cast(arith.ExtF, f32) if x.type.scalar is f16 else x
    is_maximum, greatest = kind.startswith("max"), x.format.sign_bit - 1

    def reordered(bits: Term) -> Term:
        """It is its own inverse, and takes the greatest and the least integer to NaNs."""
        return bits ^ bits.apply(arith.ShRSI, x.format.width - 1) & greatest

    keys = reordered(x.bits).unless(x.is_nan(), greatest if is_maximum == kind.endswith("imumf") else ~greatest)
    found = keys.term(_reduce(rewriter, _ON_INTEGERS["maxsi" if is_maximum else "minsi"][0], keys.value))
    return x.from_bits(reordered(found)).cast(arith.TruncF, op.value.type.scalar).value


def _reduce_clusters(op: gpu.SubgroupReduce, size: int, rewriter: SpirvRewriter) -> Outcome:
    """By shuffles, which more devices have than clustered reductions."""
    width = rewriter.types.env.limits.subgroup_size
    if not op.uniform:
        return Refusal("with clusters, it must be marked 'uniform'")
    if size * op.cluster_stride > width:
        return Refusal(f"its clusters span more than {width} invocations, the target's subgroup_size")
    present = _reduce(rewriter, spirv.GroupNonUniformIAdd, rewriter.constant(1, i32))
    return reduce_lanes(op, rewriter, op.value, width, present, size, op.cluster_stride)
