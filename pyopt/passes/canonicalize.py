"""Folds constants, removes dead ops and applies each dialect's canonicalization patterns.

    %c0 = arith.constant 0 : i32
    %sum = arith.addi %x, %c0 : i32
    return %sum : i32

becomes

    return %x : i32
"""

import sys
from functools import partial
from typing import Annotated, Literal

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import CANONICALIZATIONS
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.transforms.block_merging import merge_blocks


@define_pass(title="Canonicalizer", parallel=True)
def canonicalize(
    op: Op,
    *,
    as_of: AsOf = AS_OF_THE_INPUT,
    max_iterations: Annotated[int, "Most sweeps over the IR, or -1 for no limit."] = 10,
    max_num_rewrites: Annotated[int, "Most rewrites in one sweep, or -1 for no limit."] = -1,
    region_simplify: Annotated[
        Literal["disabled", "normal", "aggressive"],
        "Whether to drop unreachable blocks and unused block arguments, and then to merge equal blocks too.",
    ] = "normal",
    test_convergence: Annotated[bool, "Fail if the last sweep still changed something."] = False,
    top_down: Annotated[bool, "Visit ops in the order of the text, not in reverse."] = True,
) -> bool:
    sweeps = sys.maxsize if max_iterations < 0 else max_iterations
    simplify = partial(
        apply_greedily,
        op,
        CANONICALIZATIONS,
        top_down=top_down,
        max_iterations=sweeps,
        max_rewrites=None if max_num_rewrites < 0 else max_num_rewrites,
        simplify_regions=region_simplify != "disabled",
    )
    with rules_as_of(as_of):
        changed, converged = simplify()
        for _ in range(sweeps if region_simplify == "aggressive" else 0):
            if not merge_blocks(op):
                break
            changed, converged = True, simplify().converged
    if test_convergence and not converged:
        raise op.error(f"still changed in the last of {max_iterations} sweeps")
    return changed
