"""Lowers the memref dialect, but for the ops that `--expand-strided-metadata` rewrites. `slices` has those."""

from pyopt.conversions.llvm.memref import access, allocation, atomics, metadata, reshapes, variables, views
from pyopt.rewrite.patterns import Pattern

_TOPICS = (access, allocation, atomics, metadata, reshapes, variables, views)

# These call no library, so they suit a device too.
FREESTANDING = [pattern for topic in _TOPICS for pattern in topic.PATTERNS]


def host_patterns(heap: allocation.Heap) -> list[Pattern]:
    return [*FREESTANDING, *heap.patterns(), access.strided_copy]


PATTERNS = host_patterns(allocation.Heap())
