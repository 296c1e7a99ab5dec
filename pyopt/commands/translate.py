"""Writes lowered modules in the forms of other tools, for `pyopt-translate`."""

import sys
from collections.abc import Sequence

from pyopt.conversions.spirv.abi import LOWERED_PREFIX
from pyopt.dialects import spirv
from pyopt.driver.checking import read_roots
from pyopt.driver.output import write_output
from pyopt.driver.settings import Settings
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.support.diagnostics import UsageError, did_you_mean
from pyopt.support.source import to_bytes
from pyopt.targets import llvm_ir, ptx
from pyopt.targets.spirv_binary import serialize


def write_spirv(path: str, output: str, name: str | None) -> None:
    if output == "-" and sys.stdout and sys.stdout.isatty():
        raise UsageError("a SPIR-V binary would garble the terminal; use -o FILE or a pipe")
    roots, _ = read_roots(path, Settings())
    modules = [module for root in roots for module in root.walk(spirv.Module)]
    write_output(output, serialize(_choose_spirv(modules, name)))


def _choose_spirv(modules: Sequence[spirv.Module], name: str | None) -> spirv.Module:
    """A module goes by its own name, by that of its `gpu.module`, or by its position if it has none."""
    if not modules:
        raise UsageError("the input has no spirv.module; --linalg-to-spirv-pipeline makes them")
    names = [(module.sym_name or str(at)).removeprefix(LOWERED_PREFIX) for at, module in enumerate(modules)]
    if name is None:
        if len(modules) > 1:
            raise UsageError(f"a binary holds one module, so choose with --module among: {', '.join(names)}")
        return modules[0]
    name = name.removeprefix("@").removeprefix(LOWERED_PREFIX)
    if name not in names:
        hint = did_you_mean(name, names) or f"; there are: {', '.join(names)}"
        raise UsageError(f"there is no spirv.module '{name}'{hint}")
    if names.count(name) > 1:
        raise UsageError(f"several modules are called '{name}'")
    return modules[names.index(name)]


def write_llvm_ir(path: str, output: str, name: str | None) -> None:
    write_output(output, to_bytes(llvm_ir.translate(_device_modules(path, name))))


def write_ptx(path: str, output: str, name: str | None, architecture: str | None) -> None:
    modules = _device_modules(path, name)
    text = ptx.compile_to_ptx(modules, architecture or ptx.stated_architecture(modules) or ptx.DEFAULT_ARCHITECTURE)
    write_output(output, to_bytes(text))


def _device_modules(path: str, name: str | None) -> Sequence[Op]:
    roots, _ = read_roots(path, Settings())
    modules = [module for root in roots for module in llvm_ir.device_modules(root)]
    if name is None:
        return modules
    name = name.removeprefix("@")
    chosen = [module for module in modules if symbol_name(module) == name]
    if not chosen:
        hint = did_you_mean(name, filter(None, map(symbol_name, modules)))
        raise UsageError(f"there is no gpu.module '{name}'{hint}")
    return chosen
