"""pyopt: an mlir-opt for GPU code generation.

    module = pyopt.parse_file("kernel.mlir")
    module.run_passes("canonicalize,cse")
    print(module)

Public are the names in `__all__`, `pyopt.declare`, `pyopt.schedule`, and the ops under `pyopt.dialects`.
The rest is private.
"""

__version__ = "0.1.0"

# The commands import this package too, so it loads nothing, not even `typing`, until a name is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pyopt.api import *  # noqa: F403
    from pyopt.api.toolkit import *  # noqa: F403
else:
    _HOMES = ("pyopt.api", "pyopt.api.toolkit")
    _SUBMODULES = ("declare", "dialects")  # `from pyopt import declare` asks here first

    def __getattr__(name):
        from importlib import import_module

        if name == "__all__":
            return [it for module in _HOMES for it in import_module(module).__all__]
        for module in () if name.startswith("_") or name in _SUBMODULES else map(import_module, _HOMES):
            if name in module.__all__:
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'pyopt' has no attribute {name!r}")

    def __dir__():
        return [*__getattr__("__all__"), "__version__"]
