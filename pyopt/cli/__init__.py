"""The commands, one module each."""

import contextlib
import gc
import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    """Runs `pyopt`. Modules and IR live until the process ends, so neither collecting nor tearing down is of use."""
    gc.disable()
    status = _run(sys.argv[1:])
    with contextlib.suppress(OSError, AttributeError):  # the stream may be closed
        sys.stdout.flush()  # what plug-ins have printed
    os._exit(status)


def _run(arguments: list[str]) -> int:
    from pyopt.cli.plain import read_plain_line
    from pyopt.driver.session import Session
    from pyopt.driver.terminal.failures import exit_status

    if "_PYOPT_COMPLETE" not in os.environ and (line := read_plain_line(arguments)):
        return exit_status("pyopt", lambda: int(not Session(line.settings).run(line.file, line.output)))

    from pyopt.cli.opt import pyopt
    from pyopt.driver.flags.command import run_command

    return run_command(pyopt, arguments)
