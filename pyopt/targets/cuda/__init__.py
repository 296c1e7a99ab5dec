"""Runs kernels on an NVIDIA GPU. It needs the driver and llvmlite, and nothing of the CUDA toolkit."""

from pyopt.targets.cuda.device import CudaDevice

__all__ = ["CudaDevice"]
