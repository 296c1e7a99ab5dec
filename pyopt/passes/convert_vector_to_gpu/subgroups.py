"""Makes sure that a whole subgroup gets to each matrix op, with the same operands."""

from collections.abc import Sequence
from math import prod

from pyopt.dialects import gpu
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent
from pyopt.passes.convert_vector_to_gpu.plans import Plan
from pyopt.rewrite.conversion.refusals import Attempt, explain
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.launches.uniformity import SUBGROUP_SIZE, Uniformity, block_size_of


def has_one_thread(scope: Op) -> bool:
    return list(block_size_of(scope)) == [1, 1, 1]


def check_subgroups(scope: Op, plans: Sequence[Plan]) -> list[Plan]:
    """The plans that can be carried out."""
    uniformity, size = Uniformity(scope), block_size_of(scope)
    reasons = dict.fromkeys(plans, "")
    for plan in plans:
        if not _is_uniform(plan, uniformity):
            reasons[plan] = "the threads of a subgroup may differ in its indices, or in whether they get to it"
    if isinstance(scope, gpu.Launch) and has_one_thread(scope):
        converted = {op for plan in plans if not reasons[plan] for op in plan.ops}
        if not _may_widen(scope, converted):
            reasons = dict.fromkeys(plans, "its block has one thread, and does more than write matrices")
    elif None not in size and prod(filter(None, size)) % SUBGROUP_SIZE:
        reasons = dict.fromkeys(plans, f"the threads of its block are no multiple of {SUBGROUP_SIZE}")
    for plan, reason in reasons.items():
        explain(next(iter(plan.ops)), [Attempt("subgroups", reason)] if reason else [])
    return [plan for plan in plans if not reasons[plan]]


def _is_uniform(plan: Plan, uniformity: Uniformity) -> bool:
    values = [*plan.types, *[source.value for source in plan.sources.values()]]
    values += [operand for op in plan.ops for operand in op.operands]
    return all(map(uniformity.is_uniform, values)) and all(map(uniformity.is_reached_by_all, plan.ops))


def _may_widen(launch: gpu.Launch, converted: set[Op]) -> bool:
    """Further threads must repeat nothing that shows, and nothing may depend on how many there are."""
    if launch.thread_ids[0].users or launch.coordinates[9].users:
        return False
    for op in launch.body.walk():
        effects = op.effects()
        is_aware = isinstance(op, gpu.GridQuery | gpu.SubgroupQuery) or op.has(Convergent)
        if op not in converted and (is_aware or effects is None or any(kind != "read" for kind, _ in effects)):
            return False
    return True


def widen_to_subgroup(launch: gpu.Launch) -> None:
    """Barriers keep the order that one thread gave to a store and the other accesses."""
    rewriter = Rewriter(launch)
    launch.block_x = rewriter.constant(SUBGROUP_SIZE)
    rewriter.changed(launch)
    for store in launch.walk(gpu.SubgroupMmaStoreMatrix):
        Rewriter(store).add(gpu.Barrier())
        if not isinstance(store.next, gpu.Terminator):
            Rewriter.after(store).add(gpu.Barrier())
