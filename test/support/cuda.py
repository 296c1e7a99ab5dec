"""Compiles functions for an NVIDIA GPU, and runs them on one if there is one."""

import functools
import shutil
import subprocess

import pytest
from support.reading import read
from support.transforming import function_named

from pyopt.driver.pipeline import Pipeline
from pyopt.driver.settings import Request, Settings
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import UsageError
from pyopt.targets import llvm_ir, ptx
from pyopt.targets.cuda import CudaDevice
from pyopt.targets.host import run_host

LOWERING = ("lower-affine", "convert-scf-to-cf", "convert-gpu-to-nvvm exact complete")


def compiled(text, *passes):
    """The module once the passes have run. A pass is `name option=value`, and may be a whole pipeline."""
    module, requests = read(text), [Request(*written.partition(" ")[::2]) for written in passes]
    PassManager().run(Pipeline(Settings(requests)).items, module)
    return module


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


def run_tool(tool, *arguments, text):
    """What the tool prints, on either stream. It must succeed."""
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    finished = subprocess.run([tool, *arguments], input=text, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout + finished.stderr


def assemble(text, folder, architecture=ptx.DEFAULT_ARCHITECTURE):
    """What ptxas reports of the kernels' registers and memory."""
    return run_tool("ptxas", "-v", f"-arch={architecture}", "-o", str(folder / "kernels.cubin"), "-", text=text)
