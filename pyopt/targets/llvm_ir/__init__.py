"""Translates the llvm and nvvm dialects to the text of LLVM IR."""

from pyopt.targets.llvm_ir.modules import device_modules, translate

__all__ = ["device_modules", "translate"]
