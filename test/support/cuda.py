"""Compiles functions for an NVIDIA GPU, and runs them on one if there is one."""

import functools

import pytest
from support.commands import run_tool
from support.reading import function_named

from pyopt.support.diagnostics import UsageError
from pyopt.targets import llvm_ir, ptx
from pyopt.targets.cuda import CudaDevice
from pyopt.targets.host import run_host

LOWERING = ("lower-affine", "convert-scf-to-cf", "convert-gpu-to-nvvm complete")


@functools.cache
def device():
    pytest.importorskip("llvmlite")
    try:
        return CudaDevice()
    except UsageError as error:
        pytest.skip(str(error))


def run(module, arguments, name="main"):
    """The arguments of a function, as it leaves them."""
    return run_host(function_named(module, name), arguments, device()).arguments


def ptx_of(module, architecture=ptx.DEFAULT_ARCHITECTURE):
    pytest.importorskip("llvmlite")
    return ptx.compile_to_ptx(llvm_ir.device_modules(module), architecture)


def assemble(text, folder, architecture=ptx.DEFAULT_ARCHITECTURE):
    """What ptxas reports of the kernels' registers and memory."""
    done = run_tool("ptxas", "-v", f"-arch={architecture}", "-o", folder / "kernels.cubin", "-", input=text)
    return done.stdout + done.stderr
