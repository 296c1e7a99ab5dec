"""Ops that change the shape of loops and conditionals."""

from collections.abc import Sequence

from pyopt.dialects.transform.base import SIGNATURE, InPlace, PatternSetOp, Rewrite, TransformOp, consumed
from pyopt.dialects.transform.types import OpHandle, handle_to
from pyopt.ir.fields import attribute, optional_attribute, result, variadic_result
from pyopt.ir.types import i64
from pyopt.syntax.attributes.constraints import BoolKind, IntegerKind, StringKind, UnitKind


class LoopConversion(TransformOp):
    target = consumed()
    outputs = variadic_result(OpHandle)
    syntax = "$target" + SIGNATURE


class ForallToFor(LoopConversion, name="transform.loop.forall_to_for"):
    """Turns an `scf.forall` on memrefs into a nest of `scf.for`, and gives each of those."""


class ForallToParallel(LoopConversion, name="transform.loop.forall_to_parallel"):
    """Turns an `scf.forall` on memrefs into an `scf.parallel`."""


class ParallelToFor(LoopConversion, name="transform.loop.parallel_for_to_nested_fors"):
    """Turns an `scf.parallel` into a nest of `scf.for`, and gives the outermost."""


class Outline(TransformOp, name="transform.loop.outline"):
    """Moves each op into a new function, and gives the functions and their calls."""

    target = consumed()
    func_name = attribute(StringKind)
    function = result(OpHandle)
    call = result(OpHandle)
    syntax = "$target" + SIGNATURE

    def result_names(self) -> Sequence[str]:
        return ["function", "call"]


class Peel(TransformOp, name="transform.loop.peel"):
    """Gives a last trip that has less than a whole step left, or the first trip, a loop of its own."""

    target = consumed(handle_to("scf.for"))
    peel_front = attribute(BoolKind, default=False)
    fail_if_already_divisible = attribute(BoolKind, default=False)
    main = result(OpHandle)
    peeled = result(OpHandle)
    syntax = "$target" + SIGNATURE

    def result_names(self) -> Sequence[str]:
        return ["peeled_loop", "remainder_loop"]


class Unrolling(TransformOp):
    target = consumed()
    factor = attribute(IntegerKind(i64, least=1))
    syntax = "$target attr-dict `:` type($target)"


class Unroll(Unrolling, name="transform.loop.unroll"):
    """Repeats the body of each `scf.for` or `affine.for`, and runs the trips that are left over behind it."""


class UnrollAndJam(Unrolling, name="transform.loop.unroll_and_jam"):
    """Unrolls each `scf.for`, and makes one loop of the copies of each inner loop."""


class Coalesce(Rewrite, name="transform.loop.coalesce"):
    """Turns a nest of `scf.for`, or of `affine.for`, into one loop."""


class PromoteIfOneIteration(InPlace, name="transform.loop.promote_if_one_iteration"):
    """Replaces each loop that runs once by its body."""


class HoistLoopInvariantSubsets(InPlace, name="transform.loop.hoist_loop_invariant_subsets"):
    """Lets each loop carry a part of a tensor, where every trip takes that part out and puts it back."""


class FuseSibling(Rewrite, name="transform.loop.fuse_sibling"):
    """Fuses a loop into another of its block that has the same bounds, and neither needs nor disturbs it."""

    source = consumed()
    syntax = "$target `into` $source" + SIGNATURE


class TakeAssumedBranch(InPlace, name="transform.scf.take_assumed_branch"):
    """Replaces each `scf.if` by one of its branches. That the other never runs is the script's promise."""

    take_else_branch = optional_attribute(UnitKind, default=False)
    syntax = "$target (`take_else_branch` $take_else_branch^)?" + SIGNATURE


class SimplifyMinMax(TransformOp, name="transform.affine.simplify_min_max_affine_ops"):
    """Replaces each `affine.min` or `affine.max` of which one result is known to win."""

    target = consumed()
    syntax = "$target attr-dict `:` type($target)"


class ForLoopCanonicalization(PatternSetOp, name="transform.apply_patterns.scf.for_loop_canonicalization"):
    """The patterns of `--scf-for-loop-canonicalization`."""
