"""Follows a new buffer forward, to tell where else it could be allocated."""

from collections.abc import Iterator
from typing import NamedTuple

from pyopt.analysis.views import is_buffer
from pyopt.dialects import bufferization
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import Terminator


class Reach(NamedTuple):
    aliases: list[Value]  # the memrefs that may refer to the buffer, itself included
    is_returned: bool
    is_pinned: bool  # whether it is freed, stored in memory, or passed where it can't be followed


def reach_of(buffer: Value) -> Reach:
    aliases, seen, is_returned, is_pinned = [buffer], {buffer}, False, False
    for alias in aliases:
        for user in alias.users:
            parent = user.parent_op
            if user.has(Terminator) and not (user.successors or isinstance(parent, RegionBranch)):
                is_returned |= isinstance(parent, FunctionLike)
                is_pinned |= not isinstance(parent, FunctionLike)
            is_pinned |= isinstance(user, bufferization.Dealloc) or _frees_or_stores(user, alias)
            new = [value for value in dict.fromkeys(_made_from(alias, user)) if value not in seen]
            seen.update(new)
            aliases += new
    return Reach(aliases, is_returned, is_pinned)


def _frees_or_stores(op: Op, alias: Value) -> bool:
    return any(
        (effect == "free" and value is alias) or (effect == "write" and value and value.type.scalar is alias.type)
        for effect, value in op.effects() or ()
    )


def _made_from(alias: Value, op: Op) -> Iterator[Value]:
    for position, target in enumerate(op.successors):
        passed = op.forwarded(position) or ()
        yield from (argument for argument, value in zip(target.arguments, passed, strict=False) if value is alias)
    host = op.parent_op if op.has(Terminator) else op
    if isinstance(host, RegionBranch):
        for edge in host.region_edges():
            pairs = zip(edge.inputs, edge.passed, strict=True) if edge.origin is op else ()
            yield from (receiver for receiver, value in pairs if value is alias)
    else:
        effects = op.effects() or ()
        yield from (result for result in op.results if is_buffer(result) and ("allocate", result) not in effects)


def is_on_cycle(block: Block) -> bool:
    seen: set[Block] = set()
    pending = list(block.successors)
    while pending:
        if (current := pending.pop()) not in seen:
            seen.add(current)
            pending += current.successors
    return block in seen
