"""A clock for passes, which stands still while Python imports a module.

Dialects and their patterns load on demand, so the first pass to need one would be charged for it. On small input that
is most of its time.
"""

import sys
import time
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class _ImportTimer:
    """Finds modules as `PathFinder` does, and adds up how long they take to load."""

    seconds = 0.0

    @classmethod
    def find_spec(
        cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path, target)
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = _TimedLoader(spec.loader.name, spec.loader.path)
        return spec


class _TimedLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        earlier, start = _ImportTimer.seconds, time.perf_counter()
        try:
            super().exec_module(module)
        finally:  # this overwrites what the imports inside have added, since they are part of it
            _ImportTimer.seconds = earlier + time.perf_counter() - start


def work_time() -> float:
    """Like `time.perf_counter`, less the imports since the first call."""
    if _ImportTimer not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _ImportTimer)
    return time.perf_counter() - _ImportTimer.seconds
