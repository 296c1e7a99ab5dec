"""Times passes on one long function, and on one a quarter as long. Lists those that grow faster than the function.

    python benchmarks/growth.py                                  # every pass on every program
    python benchmarks/growth.py --ops 100000 --all --program "dynamic layers" --pass canonicalize

A time is the processor time of the pass alone. In proportion, it grows 4 times.
"""

import argparse
import contextlib
import gc
import multiprocessing
import time
from multiprocessing.connection import Connection

from long_functions import PROGRAMS, function_of

import pyopt
from pyopt.ir.operation import Op
from pyopt.passes import find_steps, pass_names
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import Error, reporting_to
from pyopt.support.limits import allow_deep_recursion

SUSPECT_GROWTH = 6.5
NEGLIGIBLE = 20e-6  # seconds for each op, at which the growth is mostly noise


def run(flag: str, root: Op) -> bool:
    """Says whether the pass takes the program."""
    name, _, options = flag.partition("=")
    with contextlib.suppress(Error), reporting_to(lambda _: None):
        steps = find_steps(name, dict(option.partition("=")[::2] for option in options.split()))
        PassManager(verify_each=False).run(steps, root)
        return True
    return False


def seconds(flag: str, root: Op, limit: float) -> float:
    """A forked process has its own copy of the program, and can be stopped."""

    def measure(pipe: Connection) -> None:
        start = time.process_time()
        run(flag, root)
        pipe.send(time.process_time() - start)

    receiving, sending = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=measure, args=(sending,))
    process.start()
    taken: float = receiving.recv() if receiving.poll(limit) else float("inf")
    process.kill()
    process.join()
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ops", type=int, default=4000, help="the length of the longer function")
    parser.add_argument("--program", action="append", choices=PROGRAMS, metavar="NAME", help=", ".join(PROGRAMS))
    parser.add_argument("--pass", action="append", dest="passes", metavar="NAME[=OPTIONS]")
    parser.add_argument("--limit", type=float, default=60, help="the seconds that one run may take")
    parser.add_argument("--all", action="store_true", help="also list what grows in proportion")
    arguments = parser.parse_args()
    gc.disable()
    allow_deep_recursion()
    print(f"| program | pass | {arguments.ops // 4} ops | {arguments.ops} ops | growth |\n" + "| --- " * 5 + "|")
    for name in arguments.program or PROGRAMS:
        tiny, short, long = (pyopt.parse(function_of(name, ops)).op for ops in (30, arguments.ops // 4, arguments.ops))
        for flag in arguments.passes or pass_names():
            if not run(flag, tiny.clone()):  # which also imports all that it needs
                continue
            slow = seconds(flag, long, arguments.limit)
            if arguments.all or slow > NEGLIGIBLE * arguments.ops:
                quick = seconds(flag, short, arguments.limit)
                if arguments.all or not slow < SUSPECT_GROWTH * quick:
                    print(f"| {name} | `--{flag}` | {quick:.2f} s | {slow:.2f} s | {slow / quick:.1f} |", flush=True)


if __name__ == "__main__":
    main()
