"""Turns each `vector.contract` of matrices, with the transfers around it, into the WMMA ops of the gpu dialect.

    %a = vector.transfer_read %A[%i, %k], %zero {in_bounds = [true, true]} : memref<64x64xf16>, vector<16x16xf16>
    %d = vector.contract {...} %a, %b, %c : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>

becomes

    %a = gpu.subgroup_mma_load_matrix %A[%i, %k] {leadDimension = 64 : index} : ... -> !gpu.mma_matrix<16x16xf16, "AOp">
    %d = gpu.subgroup_mma_compute %a, %b, %c : ...

The matrices may come from reads, splats and other contractions, pass through arithmetic and `scf.for`, and go to
writes. Transfers must be in bounds and unmasked, with static strides. Factors are f16, f64, or i8 that is extended.
f32 needs `exact=false`, since tensor cores round it to tf32. If anything else touches a matrix, its contraction stays,
and `--explain` says why. Tensor cores add in their own order.

A whole subgroup of 32 threads then does together what each did alone. So a contraction stays if its threads may differ
in their indices or paths, or if its block isn't made of whole subgroups. A `gpu.launch` with one thread in a block gets
a subgroup in its place, if all that it writes is such matrices.
"""

from typing import Annotated

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import gpu, vector
from pyopt.ir.operation import Op
from pyopt.passes.convert_vector_to_gpu.plans import Plan
from pyopt.passes.convert_vector_to_gpu.preparation import PATTERNS
from pyopt.passes.convert_vector_to_gpu.rewriting import carry_out
from pyopt.passes.convert_vector_to_gpu.subgroups import check_subgroups, has_one_thread, widen_to_subgroup
from pyopt.passes.convert_vector_to_gpu.wmma import check_wmma
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.conversion.refusals import Attempt, explain
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.launches.uniformity import scope_of


@define_pass(title="ConvertVectorToGPU", parallel=True, reorders=True)
def convert_vector_to_gpu(
    op: Op,
    *,
    exact: Annotated[bool, "Leave products of f32 alone."] = True,
    for_nvvm: Annotated[bool, "Convert only in kernels, at WMMA's shapes, and where alignment is proved."] = False,
) -> None:
    if op.walk(vector.Contract):
        apply_greedily(op, PATTERNS)
    for scope in dict.fromkeys(map(scope_of, op.walk(vector.Contract))):
        if not for_nvvm or isinstance(scope, gpu.Launch) or scope.enclosing(gpu.Module):
            _convert(scope, exact, for_nvvm)


def _convert(scope: Op, exact: bool, for_nvvm: bool) -> None:
    plans: list[Plan] = []
    bounds = Bounds()
    taken: set[Op] = set()
    for contraction in scope.walk(vector.Contract):
        try:
            if contraction not in taken and scope_of(contraction) is scope:
                plan = Plan(contraction, exact)
                taken.update(plan.ops)
                if for_nvvm:
                    check_wmma(plan, bounds)
                plans.append(plan)
        except Refused as reason:
            explain(contraction, [Attempt("matrices", str(reason))])
    plans = check_subgroups(scope, plans)
    for plan in plans:
        carry_out(plan)
    if plans and isinstance(scope, gpu.Launch) and has_one_thread(scope):
        widen_to_subgroup(scope)
