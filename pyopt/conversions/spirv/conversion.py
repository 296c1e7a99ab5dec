"""What the passes share that convert one dialect, and leave the others."""

from collections.abc import Callable, Collection, Iterable
from typing import Annotated

from pyopt.conversions.spirv.target import environment_scopes, spirv_target
from pyopt.conversions.spirv.types import SpirvTypeConverter, TypeOptions
from pyopt.dialects import spirv, vector
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import apply_partial_conversion
from pyopt.rewrite.patterns import Pattern, PatternSet

Exact = Annotated[bool, "Keep every result. Without it, the output is mlir-opt's."]
WideIndex = Annotated[bool, "Give an index 64 bits, and not 32."]
EmulateNarrow = Annotated[bool, "Hold a number of under 32 bits in 32 if the target lacks its type."]
EmulateFloats = Annotated[bool, "Hold a float of 8 bits in an integer."]


def convert_to_spirv(
    root: Op,
    dialects: Collection[str],
    patterns: Iterable[Pattern],
    options: TypeOptions,
    complete: bool = False,
    checks_ops: bool = True,
) -> None:
    """Converts the ops of `dialects`, and whatever their patterns make. With `complete`, one that stays is an error.

    Without `checks_ops`, a new op is taken even if the environment lacks it.
    """
    indexed = PatternSet(patterns)
    for scope, env in environment_scopes(root):
        others = {op for op in scope.walk() if op.dialect not in dialects}
        target = spirv_target(env).skip_if(_is_left_alone).legal_if(Op, _verdict(others, complete))
        target = target if checks_ops else target.legal("spirv")
        apply_partial_conversion(scope, target, indexed, SpirvTypeConverter(env, options))


def _verdict(others: Collection[Op], complete: bool) -> Callable[[Op], bool | None]:
    return lambda op: True if op in others else False if complete else None


def _is_left_alone(op: Op) -> bool:
    """A masked op would lose its mask, and a scope with its own environment has its own turn."""
    return isinstance(op, vector.Mask) or spirv.stated_target_env(op) is not None
