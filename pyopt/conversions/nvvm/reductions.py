"""Lowers reductions over a warp or a block."""

from pyopt.conversions.llvm.building import constant
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import gpu, nvvm
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.types import i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal, pattern
from pyopt.transforms.expansions.group_reductions import lanes_present, mark_uniform, reduce_by_shuffles, reduce_lanes

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_REDUX_KINDS = {"minsi": "min", "maxsi": "max", "minui": "umin", "maxui": "umax"}
_REDUX_KINDS |= {kind: kind for kind in ("add", "and", "or", "xor")}


def expand_all_reduces(module: Op) -> None:
    """This comes before the conversion, since it gives a function more workgroup memory."""
    mark_uniform(module)
    for op in module.walk(gpu.AllReduce):
        reduce_by_shuffles(op, nvvm.WARP_SIZE)


@lowering
def subgroup_reduce(op: gpu.SubgroupReduce, rewriter: LlvmRewriter) -> Outcome:
    size, stride = op.cluster_size or nvvm.WARP_SIZE, op.cluster_stride
    if not op.uniform:
        return Refusal("it must be marked 'uniform', since it waits for all threads of the warp")
    if size * stride > nvvm.WARP_SIZE:
        return Refusal(f"its clusters span more than the {nvvm.WARP_SIZE} threads of a warp")
    function = op.enclosing(FunctionLike)
    known = function.attributes.get("gpu.known_block_size") if function else None
    present = lanes_present(rewriter, nvvm.WARP_SIZE, known.values if isinstance(known, DenseArrayAttr) else None)
    return reduce_lanes(op, rewriter, op.value, nvvm.WARP_SIZE, present, size, stride)


@pattern(benefit=2)
def redux(op: gpu.SubgroupReduce, rewriter: LlvmRewriter) -> Outcome:
    """One instruction, which sm_80 has."""
    if not op.uniform or op.cluster_size or op.value.type is not i32 or op.kind not in _REDUX_KINDS:
        return None
    return nvvm.ReduxSync(op.value, constant(rewriter, -1, i32), kind=_REDUX_KINDS[op.kind])
