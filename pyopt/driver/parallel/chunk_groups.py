"""Shares the chunks of a long file out among processes, with the output and messages that one process gives.

The edition is that of the whole file. So if the groups of chunks disagree on it, or one meets an error that is
no diagnostic, the results are dropped and the caller does the work in one process.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeVar

from pyopt.driver.chunks import Chunk, read_chunks
from pyopt.driver.parallel.workers import MOST_ITEMS, available_processes, map_in_processes
from pyopt.driver.settings import Settings
from pyopt.editions import Edition, using_edition
from pyopt.support.diagnostics import Error
from pyopt.support.source import Source

T = TypeVar("T")

GROUP_SIZE = 20_000  # fewer characters aren't worth a process


def process_in_groups(
    source: Source, spans: Sequence[range], settings: Settings, process: Callable[[Chunk], T]
) -> list[T] | None:
    """What `process` gives for each chunk. It must leave no other trace."""

    def process_group(group: list[range]) -> tuple[Edition, list[T]] | None:
        chunks, edition, conflict = read_chunks(source, settings, group)
        if conflict or any(chunk.needs_whole_file for chunk in chunks):
            return None
        outcomes = []
        try:
            for chunk in chunks:
                with using_edition(edition):
                    outcomes.append(process(chunk))
        except Error:
            return None
        return edition, outcomes

    length = len(source.text) + 1
    count = min(length // GROUP_SIZE, MOST_ITEMS) if available_processes() > 1 else 1
    groups = [list(group) for _, group in groupby(spans, lambda span: (span.start + span.stop) // 2 * count // length)]
    results = map_in_processes(process_group, groups) if len(groups) > 1 else None
    if not results or len({edition for edition, _ in results}) > 1:
        return None
    return [outcome for _, outcomes in results for outcome in outcomes]
