"""Says what a `gpu.module` is to be compiled for."""

import re
from typing import Annotated

from pyopt.dialects import gpu
from pyopt.ir.attributes import Attribute
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import UsageError

ModulePattern = Annotated[str, "A regular expression. Only modules whose name holds a match get the target."]


def attach_target(root: Op, target: Attribute, pattern: str) -> None:
    """Adds the target to those that each matching module has."""
    try:
        expression = re.compile(pattern)
    except re.error as error:
        raise UsageError(f"the option 'module' is no regular expression: {error}") from None
    for module in root.walk(gpu.Module):
        if expression.search(module.sym_name):
            module.targets = tuple(dict.fromkeys([*(module.targets or ()), target]))
