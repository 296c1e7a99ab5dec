"""Compiles the llvm and nvvm dialects to PTX, with the LLVM in llvmlite."""

import importlib.util
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeGuard

from pyopt.dialects import gpu, llvm, nvvm
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError, UsageError, did_you_mean
from pyopt.support.source import to_bytes
from pyopt.targets import libdevice, llvm_ir
from pyopt.targets.llvm_ir.nvvm_calls import wmma_variant
from pyopt.targets.ptx_memory import shared_memory_of_kernels

DEFAULT_ARCHITECTURE = "sm_80"

# For each architecture, the version of PTX to write. The older that is, the more drivers can read it.
ARCHITECTURES = {
    **dict.fromkeys(["sm_50", "sm_52", "sm_60", "sm_61", "sm_70", "sm_72", "sm_75"], 65),
    **dict.fromkeys(["sm_80", "sm_86", "sm_87", "sm_89", "sm_90"], 78),
    "sm_90a": 80,
    **dict.fromkeys(["sm_100", "sm_120"], 87),
}
_WMMA_SINCE = {"f16": 70, "s8": 72, "u8": 72, "tf32": 80, "f64": 80}  # by the type of the factors
_REDUX_SINCE, _CLUSTERS_SINCE = 80, 90

# The bytes of static shared memory that a kernel may have. More is there only as dynamic shared memory.
_SHARED_LIMIT, _LARGER_SHARED_LIMITS = 48 * 1024, {"sm_90a": 227 * 1024}

# Words that ptxas keeps for itself, and the names that LLVM gives to parameters and stacks, which would hide a symbol.
_RESERVED = re.compile(
    r"|_|WARP_SZ|function_name|inlined_at|A7|temp_param_reg"
    r"|(\w*_param_|param|func_retval|retval|prototype_|__local_depot)\d+",
    re.ASCII,
)


def compile_to_ptx(modules: Sequence[Op], architecture: str = DEFAULT_ARCHITECTURE) -> str:
    """One PTX module with the symbols of all `modules`, each under its `ptx_name`."""
    if architecture not in ARCHITECTURES:
        hint = did_you_mean(architecture, ARCHITECTURES) or f"; the choices are {', '.join(ARCHITECTURES)}"
        raise UsageError(f"unknown architecture '{architecture}'{hint}")
    ops = [op for module in modules for op in module.walk()]
    for op in ops:
        if (needed := _oldest_capability(op)) > capability(architecture):
            raise op.error(f"needs sm_{needed} or newer, but the target is {architecture}")
    imported = {op.sym_name: libdevice.intrinsic_for(op) for op in ops if _is_from_libdevice(op)}
    calls = [op for op in ops if isinstance(op, llvm.Call) and op.callee in imported and not imported[op.callee]]
    intrinsics = {name: intrinsic for name, intrinsic in imported.items() if intrinsic}
    text = llvm_ir.translate(modules, lambda name: intrinsics.get(name) or ptx_name(name))
    ptx = _run_llvm(modules[0], text, [architecture, str(ARCHITECTURES[architecture]), *_libraries(calls)])
    _check_shared_memory([op for op in ops if isinstance(op, llvm.Func)], ptx, architecture)
    return ptx


def stated_architecture(modules: Sequence[Op]) -> str | None:
    """The chip of the first `#nvvm.target`."""
    targets = [target for module in modules if isinstance(module, gpu.Module) for target in module.targets or ()]
    return next((target.chip for target in targets if isinstance(target, nvvm.Target)), None)


def capability(architecture: str) -> int:
    return int(architecture.removeprefix("sm_").removesuffix("a"))


def best_architecture(of_device: int) -> str | None:
    """The newest whose PTX runs on a device of this capability. One that ends in `a` runs on no later device."""
    fitting = [name for name in ARCHITECTURES if capability(name) <= of_device and not name.endswith("a")]
    return f"sm_{of_device}a" if f"sm_{of_device}a" in ARCHITECTURES else max(fitting, key=capability, default=None)


def ptx_name(name: str) -> str:
    """PTX can't quote a name. So each character that it doesn't allow becomes `$` and two digits for each byte."""
    if _RESERVED.fullmatch(name):
        return f"$_{name}"
    return re.sub(r"^\d|\W", lambda found: f"${to_bytes(found[0]).hex('$')}", name, flags=re.ASCII)


def _oldest_capability(op: Op) -> int:
    if variant := wmma_variant(op):
        return _WMMA_SINCE[variant.factor]
    if isinstance(op, nvvm.ReduxSync):
        return _REDUX_SINCE
    asks_about_clusters = isinstance(op, nvvm.ReadRegister) and "cluster" in op.name
    return _CLUSTERS_SINCE if asks_about_clusters or "nvvm.cluster_dim" in op.attributes else 0


def _check_shared_memory(functions: Sequence[llvm.Func], ptx: str, architecture: str) -> None:
    """The sizes are read from the PTX, since LLVM drops the buffers that no kernel reads."""
    limit, needs = _LARGER_SHARED_LIMITS.get(architecture, _SHARED_LIMIT), shared_memory_of_kernels(ptx)
    for function in functions:
        if (needed := needs.get(ptx_name(function.sym_name), 0)) > limit:
            roomier = [name for name, larger in _LARGER_SHARED_LIMITS.items() if needed <= larger]
            advice = "".join(["; use smaller tiles", *(f", or compile for {name}" for name in roomier)])
            raise function.error(f"needs {needed} bytes of shared memory, but {architecture} allows {limit}{advice}")


def _is_from_libdevice(op: Op) -> TypeGuard[llvm.Func]:
    return isinstance(op, llvm.Func) and not op.body.blocks and op.sym_name.startswith(libdevice.PREFIX)


def _libraries(calls: Sequence[llvm.Call]) -> list[str]:
    if not calls:
        return []
    library = libdevice.find()
    if not library:
        message = f"{calls[0].callee} is in CUDA's libdevice, which was not found; {libdevice.ADVICE}"
        raise CompileError(calls[0].location, message)
    return [str(library)]


def _run_llvm(module: Op, text: str, arguments: Sequence[str]) -> str:
    if not importlib.util.find_spec("llvmlite"):
        raise UsageError("making PTX needs llvmlite; install it with `pip install 'pyopt-mlir[cuda]'`")
    command = [sys.executable, "-P", str(Path(__file__).with_name("nvptx_process.py")), *arguments]
    finished = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", check=False)
    if finished.returncode:
        raise CompileError(module.location, f"LLVM can't compile this module to PTX: {finished.stderr.strip()}")
    return finished.stdout
