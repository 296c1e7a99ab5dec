"""Runs a function on several inputs at once, in forked processes."""

import os
import pickle
import signal
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def available_processes() -> int:
    if not hasattr(os, "fork"):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_processes(work: Callable[[T], R | None], items: Sequence[T]) -> list[R] | None:
    """All results, or `None` as soon as one is missing. This process does the first item."""
    children: list[tuple[int, BinaryIO]] = []
    try:
        children.extend(_start(work, item) for item in items[1:])
        results = [work(items[0])]
        for _, pipe in children:
            if results[-1] is not None:
                results.append(pickle.loads(pipe.read()))
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    finally:
        for pid, pipe in children:
            os.kill(pid, signal.SIGKILL)
            pipe.close()
            os.waitpid(pid, 0)
    return None if results[-1] is None else [result for result in results if result is not None]


def _start(work: Callable[[T], object], item: T) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, open(reading, "rb")
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps(work(item)))
    finally:
        os._exit(0)  # whatever went wrong, the parent meets it again when it does the work alone
