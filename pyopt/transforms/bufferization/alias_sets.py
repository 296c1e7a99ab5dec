"""The tensors that may be in one buffer, with the reads and writes of that buffer indexed by time.

A read is *live* from where its tensor got its contents until the op that reads. Only a write in that span can disturb
it. Looking up just those pairs, and always adding the smaller set to the larger, keeps the analysis of a long
function close to linear.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator
from typing import NamedTuple

from pyopt.dialects.bufferization.interface import Use
from pyopt.ir.graph import Value


class Read(NamedTuple):
    first: int
    last: int
    use: Use


class Write(NamedTuple):
    position: int
    use: Use


def _position(write: Write) -> int:
    return write.position


class AliasSet:
    def __init__(self, value: Value, position: int) -> None:
        self.members = [value]
        self.earliest = position  # of any member
        self.confinement = 0  # the latest start of a parallel region around a write
        self.read_only: list[Value] = []  # the members whose buffer must not be written
        self.reads: list[Read] = []
        self.writes: list[Write] = []  # in order
        self._live: dict[tuple[int, int], list[Read]] = {}  # by the nodes of a segment tree: a level and a number

    def __len__(self) -> int:
        return len(self.members) + len(self.reads) + len(self.writes)

    def add_read(self, read: Read) -> None:
        self.reads.append(read)
        level, low, high = 0, read.first, read.last + 1
        while low < high:
            if low % 2:
                self._live.setdefault((level, low), []).append(read)
            if high % 2:
                self._live.setdefault((level, high - 1), []).append(read)
            level, low, high = level + 1, (low + 1) // 2, high // 2

    def add_write(self, write: Write) -> None:
        insort(self.writes, write, key=_position)

    def absorb(self, other: "AliasSet") -> None:
        self.members += other.members
        self.read_only += other.read_only
        self.earliest, self.confinement = min(self.earliest, other.earliest), max(self.confinement, other.confinement)
        for read in other.reads:
            self.add_read(read)
        for write in other.writes:
            self.add_write(write)

    def reads_live_at(self, position: int, levels: int) -> Iterator[Read]:
        """`levels` is the number of bits in the greatest position."""
        for level in range(levels + 1) if self.reads else ():
            yield from self._live.get((level, position >> level), ())

    def writes_during(self, read: Read) -> Iterator[Write]:
        for number in range(bisect_left(self.writes, read.first, key=_position), len(self.writes)):
            if self.writes[number].position > read.last:
                return
            yield self.writes[number]

    def overlaps(self, other: "AliasSet", levels: int) -> Iterator[tuple[Use, Use]]:
        """Each read of one of the sets with each write of the other while it is live."""
        small, large = sorted((self, other), key=len)
        for write in small.writes:
            yield from ((read.use, write.use) for read in large.reads_live_at(write.position, levels))
        for read in small.reads if large.writes else ():
            yield from ((read.use, write.use) for write in large.writes_during(read))
