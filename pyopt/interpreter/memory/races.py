"""Finds data races: two invocations touch one element, one of them writes, and no barrier is between them.

Workgroups run one after the other, and so do the invocations of one between two barriers. So for each
element it is enough to remember the last write and two reads.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pyopt.interpreter.faults import Undefined
from pyopt.ir.operation import Op

Triple = tuple[int, ...]


class Stamp(NamedTuple):
    """Who makes an access, and after how many barriers."""

    launch: int
    workgroup: Triple
    invocation: Triple
    phase: int = 0

    def races_with(self, other: "Stamp") -> bool:
        if (self.launch, self.workgroup) != (other.launch, other.workgroup):
            return self.launch == other.launch
        return self.phase == other.phase and self.invocation != other.invocation

    def __str__(self) -> str:
        return f"invocation {self.invocation} of workgroup {self.workgroup}"


class DataRace(Undefined):
    pass


Access = tuple[Stamp, Op]


class AccessLog:
    """The accesses to one buffer."""

    def __init__(self) -> None:
        self.writes: dict[int, Access] = {}
        self.reads: dict[int, list[Access]] = {}

    def record(self, op: Op, stamp: Stamp, addresses: Iterable[int], writes: bool) -> None:
        access = stamp, op
        for address in addresses:
            last_write, reads = self.writes.get(address), self.reads.get(address)
            if last_write and last_write[0] is not stamp and stamp.races_with(last_write[0]):
                raise _race(access, writes, last_write, "writes")
            if writes:
                for read in reads or ():
                    if stamp.races_with(read[0]):
                        raise _race(access, writes, read, "reads")
                self.writes[address] = access
            elif not reads or not stamp.races_with(reads[0][0]):
                if not reads or reads[0][0] != stamp:
                    self.reads[address] = [access]
            elif len(reads) == 1:
                reads.append(access)


def _race(access: Access, writes: bool, earlier: Access, verb: str) -> DataRace:
    (stamp, op), (other, other_op) = access, earlier
    error = DataRace(op, f"has a data race: {stamp} {'writes' if writes else 'reads'} an element that another {verb}")
    separation = "with no barrier in between" if stamp.workgroup == other.workgroup else "and workgroups have no order"
    error.note(other_op.location, f"{other} {verb} it here, {separation}")
    return error
