"""Runs a function on several inputs at once, in forked processes.

Each process takes the next input when it is done with one, so a slow core or a hard input delays nobody.

`concurrent.futures.ProcessPoolExecutor` costs too much here. To import it, start two processes and run 32 empty tasks
takes 45 ms of CPU time, nearly as much as importing pyopt's core; this takes 6 ms. It also can't stop running tasks.
"""

import os
import pickle
import signal
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

from pyopt.support.processes import keep_exit_statuses

T = TypeVar("T")
R = TypeVar("R")

MOST_ITEMS = 256  # each is one byte in a pipe


def available_processes() -> int:
    if not hasattr(os, "fork"):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_processes(work: Callable[[T], R | None], items: Sequence[T]) -> list[R] | None:
    """All results, or `None` as soon as one is missing. This process takes part, and items start in order."""

    def work_off(queue: BinaryIO) -> dict[int, R | None]:
        done = {}
        while taken := queue.read(1):
            done[taken[0]] = work(items[taken[0]])
            if done[taken[0]] is None:
                queue.read()  # so that the others stop too
        return done

    keep_exit_statuses()
    children: list[tuple[int, BinaryIO]] = []
    try:
        with _queue(len(items)) as queue:
            for _ in range(min(available_processes(), len(items)) - 1):
                children.append(_start(lambda: work_off(queue)))
            results = work_off(queue)
        for _, pipe in children:
            if None not in results.values():
                results |= pickle.loads(pipe.read())
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    finally:
        for pid, pipe in children:
            os.kill(pid, signal.SIGKILL)
            pipe.close()
            os.waitpid(pid, 0)
    found = [result for _, result in sorted(results.items()) if result is not None]
    return found if len(found) == len(items) else None


def _queue(count: int) -> BinaryIO:
    """A pipe that holds the numbers below `count`. It has no buffer, so each goes to just one reader."""
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(bytes(range(count)))
    return open(reading, "rb", buffering=0)


def _start(work: Callable[[], object]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, open(reading, "rb")
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps(work()))
    finally:
        os._exit(0)  # whatever went wrong, the parent meets it again when it does the work alone
