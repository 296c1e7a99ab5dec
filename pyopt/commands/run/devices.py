"""Runs a function on a real device, for `pyopt-run`."""

import statistics
from collections.abc import Mapping, Sequence
from contextlib import closing

from pyopt.driver.devices import compile_for, open_device
from pyopt.driver.output import show
from pyopt.driver.terminal.progress import show_progress
from pyopt.interpreter.calling import calls
from pyopt.interpreter.memory.buffers import View, contents, placed
from pyopt.interpreter.output import Console
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.support.diagnostics import Diagnostic, reporting_to
from pyopt.support.source import position_of
from pyopt.targets.devices import Launch
from pyopt.targets.host import Host, Runner

BENCHMARK_RUNS = 10


def run_on_device(
    name: str, function: FunctionLike, inputs: Mapping[str, Datum], options: str, benchmark: bool, per_kernel: bool
) -> tuple[Sequence[Datum], str]:
    """Gives the results, and with `benchmark` the lines about time. The buffers among the inputs change in place."""
    with closing(open_device(name)) as device, closing(Runner(device)) as runner:
        compile_for(function, name, device, options)
        original = {key: contents(function, input) for key, input in inputs.items()} if benchmark else {}
        try:
            with runner.running() as host:
                host.output = Console(show)
                host.on_launch = lambda launch: show_progress(f"loading: {launch.op.kernel}")
                results = calls.call(function, inputs, host)
                for view in (*results, *inputs.values()):
                    if isinstance(view, View) and view.buffer.watcher:
                        view.buffer.watcher.before_access(writes=False)
        finally:
            show_progress("")
        if not benchmark:
            return results, ""
        repeated: list[Diagnostic] = []  # the first run has loaded the kernels, and given any warnings
        with reporting_to(repeated.append):
            table = _kernel_table(runner, function, original) if per_kernel else ""
            return results, table + _timing(runner, function, original, device.name)


def _call(host: Host, function: FunctionLike, arrays: Mapping[str, Datum]) -> None:
    types = calls.input_types(function)
    calls.call(function, {key: placed(function, types[key], array) for key, array in arrays.items()}, host)
    host.queue.finish()


def _timing(runner: Runner, function: FunctionLike, arrays: Mapping[str, Datum], device_name: str) -> str:
    times = []
    for _ in range(BENCHMARK_RUNS):
        with runner.running() as host:
            _call(host, function, arrays)
            times.append(host.queue.seconds * 1000)
    spread = f"the least of {len(times)} runs; the median is {statistics.median(times):.3f} ms"
    return f"kernel time: {min(times):.3f} ms on {device_name} ({spread})\n"


def _kernel_table(runner: Runner, function: FunctionLike, arrays: Mapping[str, Datum]) -> str:
    """A line for each launch, in order, with its least time."""
    runs = [_time_launches(runner, function, arrays) for _ in range(BENCHMARK_RUNS)]
    rows = [(timings[0][0], min(seconds for _, seconds in timings)) for timings in zip(*runs, strict=False)]
    total, lines = sum(seconds for _, seconds in rows) or 1, []
    for launch, seconds in rows:
        place = position_of(launch.op.location) or ""
        lines.append(f"{seconds * 1000:10.3f} ms {seconds / total:4.0%}  {launch.op.kernel.leaf}  {place}\n")
    return "".join(lines)


def _time_launches(runner: Runner, function: FunctionLike, arrays: Mapping[str, Datum]) -> list[tuple[Launch, float]]:
    """Each launch is a submission of its own here."""
    timings = []
    with runner.running() as host:

        def wait_for(launch: Launch) -> None:
            host.queue.seconds = 0.0
            host.queue.finish()
            timings.append((launch, host.queue.seconds))

        host.on_launch = wait_for
        _call(host, function, arrays)
    return timings
