"""libdevice, CUDA's library of mathematical functions: which calls need it, and where it is."""

import os
import sys
from pathlib import Path

from pyopt.dialects import llvm
from pyopt.ir.types import f32, f64

PREFIX = "__nv_"
ADVICE = "install it with `pip install nvidia-nvvm`, or set CUDA_HOME to a CUDA toolkit"

# The functions that PTX has exact instructions for: LLVM's name for each, and the number of its arguments.
_BUILT_IN = {
    **{name: (name, 1) for name in ("ceil", "fabs", "floor", "rint", "round", "sqrt", "trunc")},
    "copysign": ("copysign", 2),
    "fmax": ("maxnum", 2),
    "fmin": ("minnum", 2),
}


def intrinsic_for(function: llvm.Func) -> str | None:
    """The intrinsic that can stand in for a function of libdevice."""
    type = function.llvm_type.result
    stem = function.sym_name.removeprefix(PREFIX).removesuffix("f" if type is f32 else "")
    name, count = _BUILT_IN.get(stem, (None, 0))
    fits = type in (f32, f64) and function.llvm_type is llvm.FuncType(type, (type,) * count)
    return f"llvm.{name}.{type.text}" if name and fits else None


def find() -> Path | None:
    """A toolkit that the environment names is the only place to look. Otherwise NVIDIA's wheels come first."""
    if home := os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH"):
        places = [(home, "nvvm/libdevice")]
    else:
        places = [(folder, "nvidia/*/nvvm/libdevice") for folder in sys.path]
        places += [("/usr/local", "cuda*/nvvm/libdevice"), ("/usr/lib", "nvidia-cuda-toolkit/libdevice")]
    return next((path for root, folder in places for path in sorted(Path(root).glob(f"{folder}/libdevice*.bc"))), None)
