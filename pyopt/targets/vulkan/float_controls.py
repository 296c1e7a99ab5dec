"""Has a device follow IEEE 754 as far as it offers to.

A module that states these modes is invalid on a device without them, so they are added only when the device is known.
"""

from collections.abc import Sequence

from pyopt.dialects import spirv
from pyopt.ir.builder import Builder

_EXTENSION = "SPV_KHR_float_controls"


def with_float_controls(module: spirv.Module, offered: Sequence[tuple[str, int]]) -> spirv.Module:
    """A copy whose entry points have each `offered` execution mode, with its width of floats."""
    vce = module.vce_triple
    if not vce or _EXTENSION in vce.extensions:  # its author has chosen
        return module
    has_width = {16: "Float16" in vce.capabilities, 32: True, 64: "Float64" in vce.capabilities}
    modes = [(mode, width) for mode, width in offered if has_width[width]]
    if not modes:
        return module
    copy = module.clone()
    capabilities = tuple(dict.fromkeys([*vce.capabilities, *(mode for mode, _ in modes)]))
    copy.vce_triple = spirv.Vce(vce.version, capabilities, (*vce.extensions, _EXTENSION))
    for entry_point in copy.walk(spirv.EntryPoint):
        for mode, width in modes:
            stated = spirv.ExecutionMode(function=entry_point.function, execution_mode=mode, values=(width,))
            Builder.after(entry_point).add(stated)
    return copy
