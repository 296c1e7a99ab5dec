"""Turns every way in which a command can fail into a message and an exit status."""

from collections.abc import Callable

from pyopt.driver.output import say_diagnostic
from pyopt.ir.crashes import Crash, is_from_plugin
from pyopt.support.diagnostics import CompileError, UsageError

_INTERRUPTED, _BROKEN_PIPE = 128 + 2, 128 + 13  # as a shell reports death by these signals


def exit_status(program: str, run: Callable[[], int]) -> int:
    try:
        return run()
    except BrokenPipeError:
        return _BROKEN_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except CompileError as error:
        say_diagnostic(str(error))
    except Crash as crash:
        _report_crash(program, crash)
    except Exception as error:
        if isinstance(error, UsageError) or (isinstance(error, OSError) and not is_from_plugin(error)):
            say_diagnostic(f"{program}: error: {error}")
        else:
            _report_crash(program, Crash(error))
    return 1


def _report_crash(program: str, crash: Crash) -> None:
    say_diagnostic(crash.report() if crash.position else f"{program}: {crash.report()}")
    for note in getattr(crash, "__notes__", ()):
        say_diagnostic(note)
