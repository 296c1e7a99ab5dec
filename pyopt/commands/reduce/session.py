"""One run of `pyopt-reduce`, from the input file to the smallest text found."""

import os
import signal
import tempfile
import time
from pathlib import Path

from pyopt.commands.reduce.search import Search
from pyopt.commands.reduce.trials import Command, Trials
from pyopt.driver.bytecode import to_text
from pyopt.driver.output import protecting, read_source, say, write_output
from pyopt.driver.settings import Settings
from pyopt.driver.terminal.progress import show_progress
from pyopt.support.diagnostics import UsageError, plural
from pyopt.support.source import Bytecode, to_bytes


def reduce_file(path: str, output: str, command: Command, settings: Settings, time_limit: float) -> int:
    """Gives the exit status. `settings` say how to read the text."""
    if not hasattr(os, "fork"):
        raise UsageError("this system can't fork processes")
    source = read_source(path)
    text = to_text(source, settings) if isinstance(source, Bytecode) else source.text
    _check_output(path, output)
    with protecting(path), tempfile.TemporaryDirectory(prefix="pyopt-reduce-") as folder:
        return _reduce(text, output, Trials(command, Path(folder), time_limit), settings)


def _check_output(path: str, output: str) -> None:
    """Now, and not after the work is done."""
    if output == "-":
        return
    if path != "-" and os.path.exists(output) and os.path.samefile(path, output):
        raise UsageError("the output would replace the input; name another file")
    if os.path.isdir(output) or not os.path.isdir(os.path.dirname(output) or "."):
        raise UsageError(f"cannot write '{output}': it must be a file in a folder that exists")


def _reduce(text: str, output: str, trials: Trials, settings: Settings) -> int:
    start, status = time.monotonic(), 0
    failure = trials.run(text)
    if not failure:
        raise UsageError("the input doesn't fail, so there is nothing to reduce")
    say(f"keeping this failure: {failure}")

    def still_fails(candidate: str, stage: str) -> bool:
        show_progress(f"{_lines(search.best)} after {plural(trials.count, 'run')}; dropping {stage}")
        return trials.run(candidate) == failure

    search = Search(text, settings, still_fails)
    try:
        search.run()
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    show_progress("")
    write_output(output, to_bytes(search.best))
    effort = f"{plural(trials.count, 'run')} and {time.monotonic() - start:.1f} s"
    say(f"{'interrupted' if status else 'done'}: from {_lines(text)} to {_lines(search.best)} in {effort}")
    return status


def _lines(text: str) -> str:
    return plural(len(text.splitlines()), "line")
