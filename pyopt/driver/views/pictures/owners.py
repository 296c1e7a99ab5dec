"""Who wrote each element of a buffer in one launch."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pyopt.interpreter.kernels.cooperation import is_done_by_workgroup
from pyopt.interpreter.kernels.grid import WARP_SIZE, Launch, rank_of
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.races import Access, Triple
from pyopt.interpreter.values import Array
from pyopt.ir.traits import Convergent

NOBODY = -1


class Writer(NamedTuple):
    """Who in a workgroup makes a store. `rank` counts invocations or warps, x fastest."""

    kind: Literal["invocation", "warp", "workgroup"]
    rank: int = 0


class Owners(NamedTuple):
    """For each element, the rank of its workgroup and the position of its writer in the sorted `cast`; or `NOBODY`."""

    workgroups: Array
    writers: Array
    cast: Sequence[Writer]


def owners_of(view: View, launch: int, grid: Launch) -> Owners | None:
    """From the log of the buffer. `launch` is the number in the stamps."""
    addresses: dict[Access, list[int]] = {}
    for address, access in view.buffer.log.writes.items():
        if access[0].launch == launch:
            addresses.setdefault(access, []).append(address)
    if not addresses:
        return None
    cast = {it: at for at, it in enumerate(sorted({_writer(access, grid.size) for access in addresses}))}
    workgroups, writers = np.full((2, len(view.buffer.data)), NOBODY, np.int32)
    for access, written in addresses.items():
        workgroups[written] = rank_of(access[0].workgroup, grid.workgroups)
        writers[written] = cast[_writer(access, grid.size)]
    places = view.addresses().reshape(view.shape or 1)
    return Owners(workgroups[places], writers[places], list(cast))


def _writer(access: Access, size: Triple) -> Writer:
    """The interpreter lets the first invocation do what a group does together, which a device doesn't."""
    stamp, op = access
    if is_done_by_workgroup(op):
        return Writer("workgroup")
    rank = rank_of(stamp.invocation, size)
    return Writer("warp", rank // WARP_SIZE) if op.has(Convergent) else Writer("invocation", rank)
