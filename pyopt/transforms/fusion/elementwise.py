"""Fuses elementwise ops on tensors, and moves away the reshapes and constants that stand between them."""

from collections.abc import Iterable

from pyopt.dialects import affine, linalg, tensor
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.patterns import PatternSet, Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import Control, always, canonicalizations_of, has_one_use, never
from pyopt.transforms.fusion.constants import transpose_of_constant
from pyopt.transforms.fusion.operands import empty_unread_outputs, erase_unused_operands, inline_splat_inputs
from pyopt.transforms.fusion.producers import fuse_producers
from pyopt.transforms.fusion.reshapes import expand_before_collapse, reshape_expansion_patterns


def fuse_elementwise_ops(
    root: Op,
    control: Control = always,
    *,
    recomputes: Control = never,
    moves_reshape: Control = has_one_use,
    patterns: Iterable[Rule] = (),
) -> None:
    """Fuses all that can be inside `root`. More `patterns` may be given, to run between the rounds of fusion.

    `control` and `recomputes` are those of `fuse_producers`, and `moves_reshape` that of `reshape_expansion_patterns`.
    """
    preparing = PatternSet([*patterns, *_preparing_patterns(moves_reshape)])
    rewriter, changed = Rewriter(), True
    while changed:
        apply_greedily(root, preparing, top_down=True)
        changed = False
        for op in reversed(root.walk(linalg.Generic)):  # consumers first, so that each payload is copied once
            if op.parent and fuse_producers(op, rewriter, control, recomputes):
                changed = True


def _preparing_patterns(moves_reshape: Control) -> list[Rule]:
    return [
        transpose_of_constant,
        inline_splat_inputs,
        empty_unread_outputs,
        erase_unused_operands,
        *canonicalizations_of(linalg.Generic, affine.Apply, tensor.ExpandShape, tensor.CollapseShape, tensor.Cast),
        *reshape_expansion_patterns(moves_reshape),
        expand_before_collapse,
    ]
