"""Runs a conversion to the llvm dialect. Each `--convert-*-to-llvm` pass is one call of `convert_to_llvm`."""

import importlib
from collections.abc import Iterable, Sequence
from typing import Annotated

from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.ir import registry
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import ConversionTarget, apply_partial_conversion
from pyopt.rewrite.patterns import Pattern

# The option that these passes share.
IndexBitwidth = Annotated[int, "Bits in an index. With 0 it is what the module's data layout says, or else 64."]


def convert_to_llvm(
    root: Op,
    patterns: Iterable[Pattern],
    types: LlvmTypes,
    *,
    legal: Iterable[type[Op] | str] = (),
    illegal: Iterable[type[Op] | str] = (),
    helpers: Sequence[Pattern] = (),
) -> None:
    """Lowers the ops that `patterns` take. Any other op stays, behind casts, unless it is `illegal`.

    A pattern may make ops of the llvm dialect, `legal` ones, and those that other patterns take. `helpers` are
    patterns for just such new ops: they leave alone what was there before.
    """
    target, patterns = ConversionTarget().legal("llvm", *legal).illegal(*illegal), list(patterns)
    if kinds := {kind for it in helpers for kind in it.kinds} - {kind for it in patterns for kind in it.kinds}:
        old = set(root.walk())
        for kind in kinds:
            target.legal_if(kind, lambda op: op in old or None)
    apply_partial_conversion(root, target, [*patterns, *[it for it in helpers if it not in patterns]], types)


def convertible_dialects() -> list[str]:
    return [name for name in registry.modules_in("conversions.llvm") if name in registry.dialect_names()]


def patterns_of(*dialects: str) -> list[Pattern]:
    """The patterns for some of the `convertible_dialects`, with their default options."""
    return [pattern for name in dialects for pattern in importlib.import_module(f"{__package__}.{name}").PATTERNS]
