"""A function that is compiled for a device."""

import threading
import weakref
from contextlib import ExitStack, closing
from typing import Any, Self

from pyopt.api.running import call_on
from pyopt.checking import functions_by_name
from pyopt.driver.devices import choose_function, compile_for, open_device
from pyopt.editions import LATEST, using_edition
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import UsageError
from pyopt.support.limits import deep_recursion
from pyopt.targets.host import Runner


class CompiledFunction:
    """Takes and gives numbers and NumPy arrays. It holds its device until `close`, or the end of a `with` block."""

    def __init__(self, module: Op, name: str | None, device: str, options: str) -> None:
        self._function = choose_function(functions_by_name(module), name, "by its name")
        with ExitStack() as cleanup:
            opened = cleanup.enter_context(closing(open_device(device)))
            compile_for(self._function, device, opened, options)
            self._runner = cleanup.enter_context(closing(Runner(opened)))
            self._close = weakref.finalize(self, cleanup.pop_all().close)
        self._lock = threading.Lock()
        self.device_name = opened.name

    def __call__(self, *arguments: object) -> Any:
        with self._lock, using_edition(LATEST), deep_recursion():
            if not self._close.alive:
                raise UsageError(f"the compiled @{self._function.sym_name} was closed")
            with self._runner.running() as host:
                return call_on(host, self._function, arguments)

    def close(self) -> None:
        with self._lock:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
