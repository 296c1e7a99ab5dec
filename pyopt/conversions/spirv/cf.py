"""Lowers branches to SPIR-V. They get no structure, so they suit OpenCL, and a shader needs `scf`."""

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import cf, spirv
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def branch(op: cf.Br, rewriter: SpirvRewriter) -> Outcome:
    _convert_targets(op, rewriter)
    return spirv.Branch(rewriter.converted_all(op.arguments), target=op.target)


@lowering
def conditional_branch(op: cf.CondBr, rewriter: SpirvRewriter) -> Outcome:
    _convert_targets(op, rewriter)
    passed = [rewriter.converted_all(values) for values in (op.true_arguments, op.false_arguments)]
    return spirv.BranchConditional(op.condition, *passed, true_target=op.true_target, false_target=op.false_target)


def _convert_targets(op: Op, rewriter: SpirvRewriter) -> None:
    """A block's arguments can change only if every branch to it will."""
    for target in op.successors:
        if all(map(rewriter.types.is_legal, target.argument_types)):
            continue
        if not all(_will_convert(user, rewriter) for user in target.users):
            raise Refused("a branch that can't be converted has the same target")
        rewriter.convert_signature(target)


def _will_convert(branch: Op, rewriter: SpirvRewriter) -> bool:
    rewriter.converted_all(branch.operands)  # which refuses a type that SPIR-V lacks
    return isinstance(branch, cf.Br | cf.CondBr | spirv.Branch | spirv.BranchConditional)
