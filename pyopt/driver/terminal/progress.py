"""A line on a terminal that tells how far a long job has come."""

import sys


def show_progress(line: str) -> None:
    """Replaces the line before. An empty one wipes it."""
    if sys.stderr and sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
