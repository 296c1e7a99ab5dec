"""Loads plug-ins: Python modules that declare passes and ops as they are imported."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pyopt.ir.crashes import describe
from pyopt.support.diagnostics import UsageError

ENTRY_POINTS = "pyopt.plugins"

loaded_files: list[str] = []  # as the user named them
_has_scanned = False


def load_file(path: str) -> None:
    """Runs the file once. As with a script, it can import the modules beside it, and they can import it."""
    import importlib.util

    try:
        with open(path, "rb") as file:
            code = file.read()
    except OSError as error:
        raise UsageError(f"cannot open plug-in '{path}': {error.strerror}") from None
    full_path = os.path.realpath(path)
    if (folder := os.path.dirname(full_path)) not in sys.path:
        sys.path.append(folder)
    name = _module_name(full_path)
    if name not in sys.modules:
        spec = importlib.machinery.ModuleSpec(name, None, origin=full_path)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        module.__file__ = full_path
        with _loading(path):
            exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    if path not in loaded_files:
        loaded_files.append(path)


def _module_name(path: str) -> str:
    """The name that `import` finds the file by or, if another module has that, one of its own."""
    import importlib.util

    stem = os.path.basename(path).removesuffix(".py")
    spec = importlib.util.find_spec(stem) if stem.isidentifier() and stem != "__main__" else None
    is_own = spec and spec.origin and os.path.realpath(spec.origin) == path
    return stem if is_own and stem not in sys.stdlib_module_names else f"<{path.replace('.', '_')}>"


def load_installed() -> bool:
    """Imports the installed plug-ins, and says whether any are new. The search is slow, so it waits for a need."""
    global _has_scanned
    if _has_scanned:
        return False
    _has_scanned = True
    if not any(map(_may_hold_plugins, sys.path)):
        return False
    from importlib.metadata import entry_points

    found = sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: (entry.name, entry.value))
    for entry in found:
        with _loading(entry.name):
            entry.load()
    return bool(found)


def _may_hold_plugins(folder: str) -> bool:
    """A glance at the lists of entry points. Importing `importlib.metadata` takes ten times as long."""
    if not os.path.isdir(folder or "."):
        return os.path.exists(folder)  # an archive
    with suppress(OSError):
        for entry in os.listdir(folder or "."):
            if entry.lower().endswith((".dist-info", "egg-info")):
                with suppress(OSError), open(os.path.join(folder, entry, "entry_points.txt"), "rb") as file:
                    if ENTRY_POINTS.encode() in file.read():
                        return True
    return False


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as cause:
        raise UsageError(f"cannot load plug-in '{name}': {describe(cause)}") from cause
