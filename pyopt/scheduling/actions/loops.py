"""Loops and conditionals."""

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, scf, transform
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import action, pattern_set
from pyopt.support.diagnostics import plural
from pyopt.transforms.loops import coalescing, lowering, peeling, siblings, subsets, unrolling
from pyopt.transforms.loops.common import Counted, inline_if_one_trip
from pyopt.transforms.loops.simplification import LOOP_SIMPLIFICATIONS, decide_extreme
from pyopt.transforms.outlining import outline as outline_op


@action
def forall_to_for(op: transform.ForallToFor, target: scf.Forall) -> tuple[Op, ...]:
    if len(op.results) != target.rank:
        raise target.error(f"makes {plural(target.rank, 'loop')}, and needs a result for each")
    return tuple(lowering.forall_to_for(target))


@action
def forall_to_parallel(op: transform.ForallToParallel, target: scf.Forall) -> Op:
    return lowering.forall_to_parallel(target)


@action
def parallel_to_for(op: transform.ParallelToFor, target: scf.Parallel) -> Op:
    return lowering.serialize(target)[0]


@action
def outline(op: transform.Outline, target: Op) -> tuple[Op, Op]:
    return outline_op(target, op.func_name)


@action
def peel(op: transform.Peel, target: scf.For) -> tuple[Op, Op | None]:
    peeled = peeling.peel_first(target) if op.peel_front else peeling.peel_last(target)
    if not peeled and op.fail_if_already_divisible:
        raise target.error("has no trip to peel")
    return target, peeled


@action
def unroll(op: transform.Unroll, target: Counted) -> None:
    unrolling.unroll(target, op.factor)


@action
def unroll_and_jam(op: transform.UnrollAndJam, target: scf.For) -> None:
    unrolling.unroll_and_jam(target, op.factor)


@action
def coalesce(op: transform.Coalesce, target: Counted) -> Op:
    coalescing.coalesce(target)
    return target


@action
def promote_if_one_iteration(op: transform.PromoteIfOneIteration, target: Counted | scf.Forall) -> None:
    inline_if_one_trip(target)


@action
def hoist_loop_invariant_subsets(op: transform.HoistLoopInvariantSubsets, target: Op) -> None:
    for loop in reversed(target.walk(scf.For)):
        subsets.hoist_subsets(loop)


@action
def fuse_sibling(op: transform.FuseSibling, target: siblings.Loop, source: siblings.Loop) -> Op:
    return siblings.fuse_siblings(target, source)


@action
def take_assumed_branch(op: transform.TakeAssumedBranch, target: scf.If) -> None:
    rewriter, branch = Rewriter(target), target.otherwise if op.take_else_branch else target.then
    if not branch.blocks:
        raise target.error("has no else branch")
    rewriter.replace(target, rewriter.inline_body(branch.entry))


@action
def simplify_min_max(op: transform.SimplifyMinMax, target: affine.Min | affine.Max) -> None:
    decide_extreme(target, Bounds())


@pattern_set
def for_loop_canonicalization(op: transform.ForLoopCanonicalization) -> list[Rule]:
    return LOOP_SIMPLIFICATIONS
