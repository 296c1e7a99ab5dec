"""What the ops of the llvm and nvvm dialects share."""

from collections.abc import Mapping
from types import new_class
from typing import TypeVar

from pyopt.ir.operation import Op


class LlvmOp(Op):
    """It folds to the dialect's own constants."""

    constant_op = "llvm.mlir.constant"


OpT = TypeVar("OpT", bound=Op)


def declare_family(base: type[OpT], prefix: str, summaries: Mapping[str, str]) -> dict[str, type[OpT]]:
    """Declares ops that differ from `base` only in their name and summary."""

    def declare(name: str) -> type[OpT]:
        body = {"__doc__": summaries[name], "__module__": base.__module__}
        return new_class(name, (base,), {"name": prefix + name}, lambda namespace: namespace.update(body))

    return {name: declare(name) for name in summaries}
