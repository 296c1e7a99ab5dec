"""Finds the functions to compare, and those that need no run."""

import re

from pyopt.analysis.symbol_uses import symbols_used_by
from pyopt.conversions.llvm.c_interface import WRAPPER_PREFIX
from pyopt.conversions.spirv.abi import lowered_kernel
from pyopt.dialects import gpu, spirv
from pyopt.ir.attributes import spell_symbol
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols, symbol_name
from pyopt.transforms.mapping.launch import entry_point_of


def functions_by_name(*roots: Op) -> dict[str, FunctionLike]:
    """The functions that have a body, by names such as `@module::@f`. A repeated name gets primes."""
    found: dict[str, FunctionLike] = {}
    for function in [op for root in roots for op in root.walk(FunctionLike) if op.body.blocks]:
        path = filter(None, map(symbol_name, reversed([function, *function.ancestors()])))
        name = "::".join(map(spell_symbol, path))
        while name in found:
            name += "'"
        found[name] = function
    return found


def wrapped_name(name: str) -> str:
    """For the name of a wrapper for C, that of the function which it wraps. Any other name stays."""
    return re.sub(rf'(@"?){WRAPPER_PREFIX}(?!.*::@)', r"\1", name)


def dependencies(function: FunctionLike, symbols: Symbols) -> list[Op]:
    """The function, its entry point, and the symbols that they reach, with the SPIR-V of any kernel among those."""
    reached: list[Op] = [op for op in (function, entry_point_of(function)) if op]
    for user in reached:
        used = dict.fromkeys(symbol for op in user.walk() for symbol in symbols_used_by(op, symbols))
        lowered = [lowered_kernel(symbol, symbols) for symbol in used]
        reached += [symbol for symbol in [*used, *lowered] if symbol and symbol not in reached]
    return reached


class Callers:
    """Knows which functions of a module refer to which. `update` tells it of one that a pass has changed."""

    def __init__(self, root: Op) -> None:
        self._symbols = Symbols()
        self._users: dict[Op, dict[FunctionLike, None]] = {}
        self.update(root)

    def update(self, root: Op) -> None:
        for function in root.walk(FunctionLike):
            for op in function.walk():
                for symbol in symbols_used_by(op, self._symbols):
                    self._users.setdefault(symbol, {})[function] = None

    def outside(self, root: Op) -> list[FunctionLike]:
        """Those that call into `root`, directly or through private functions."""
        callees: list[Op] = [root, *root.walk(FunctionLike)]
        found: dict[FunctionLike, None] = {}
        for callee in callees:
            callers = [it for it in self._users.get(callee, ()) if it not in found and not root.contains(it)]
            found.update(dict.fromkeys(callers))
            callees += [caller for caller in callers if not caller.is_public]
        return list(found)


def launchers_of(module: Op) -> list[FunctionLike]:
    """The functions beside a SPIR-V module that launch its kernels. Only they know what the kernels' buffers hold."""
    if not (isinstance(module, spirv.Module) and module.parent):
        return []
    symbols = Symbols()
    functions = [op for op in module.parent if isinstance(op, FunctionLike)]
    return [function for function in functions if any(map(module.contains, dependencies(function, symbols)))]


def lowered_in_place_of(original: FunctionLike, changed: FunctionLike) -> FunctionLike:
    """The SPIR-V that has come to stand beside a kernel, unless a launch will run that. Otherwise `changed`."""
    if not isinstance(original, gpu.Func) or lowered_kernel(original):
        return changed
    lowered = lowered_kernel(changed)
    return lowered if lowered and lowered.parent_op and not launchers_of(lowered.parent_op) else changed


def structure(root: Op) -> list[object]:
    """Equal for two ops that differ only in their locations."""
    ops = root.walk()
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [value for op in ops for value in op.results] + [value for block in blocks for value in block.arguments]
    numbers: dict[object, int] = {item: number for number, item in enumerate([*blocks, *values])}
    described: list[object] = [block.argument_types for block in blocks]
    for op in ops:
        uses = [numbers.get(item) for item in (*op.operands, *op.successors)]
        lengths = [[len(list(block)) for block in region.blocks] for region in op.regions]
        described.append((op.name, op.attributes, op.result_types, uses, lengths))
    return described
