"""How values flow into, between and out of the regions of an op, in one form for all scf ops."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import scf
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter

Forwarding = scf.For | scf.While | scf.If | scf.IndexSwitch | scf.ExecuteRegion


class Channel(NamedTuple):
    """Operands that are passed on, and the block arguments and results that may receive any of them."""

    senders: list[tuple[Op, int]]
    receivers: list[Value]

    @property
    def sent(self) -> tuple[Value, ...]:
        return tuple([op.operands[position] for op, position in self.senders])


def channels_of(op: Forwarding) -> list[Channel]:
    """The channel of each result, in order, and then any that leads to no result."""
    if not (op.results or isinstance(op, scf.While)):
        return []
    if isinstance(op, scf.For):
        first_init, terminator = len(op.operands) - len(op.inits), op.terminator
        return [
            Channel([(op, first_init + position), (terminator, position)], [argument, op.results[position]])
            for position, argument in enumerate(op.carried)
        ]
    if isinstance(op, scf.While):
        onward = [
            Channel([(op.check, 1 + position)], [argument, op.results[position]])  # the condition comes first
            for position, argument in enumerate(op.after.arguments)
        ]
        around = [
            Channel([(op, position), (op.terminator, position)], [argument])
            for position, argument in enumerate(op.before.arguments)
        ]
        return onward + around
    yields = [block.last for region in op.regions for block in region.blocks if isinstance(block.last, scf.Yield)]
    return [Channel([(terminator, result.index) for terminator in yields], [result]) for result in op.results]


def remove_channels(op: Op, channels: Sequence[Channel], rewriter: Rewriter) -> None:
    """Removes the operands, block arguments and results of channels whose receivers are unused."""
    released = [value for channel in channels for value in channel.sent]
    senders = dict.fromkeys(sender for channel in channels for sender in channel.senders)
    receivers = dict.fromkeys(receiver for channel in channels for receiver in channel.receivers)
    for sender in dict.fromkeys(sender for sender, _ in senders):
        sender.set_operands(value for at, value in enumerate(sender.operands) if (sender, at) not in senders)
    for region in op.regions:
        if region.blocks:
            region.entry.erase_arguments(argument.index for argument in region.arguments if argument in receivers)
    set_results(op, [result for result in op.results if result not in receivers])
    for value in released:
        if isinstance(value.owner, Op):
            rewriter.changed(value.owner)  # it may be dead now


def set_results(op: Op, results: Sequence[Value]) -> None:
    """Reorders the results of `op`, drops unused ones, or makes it the owner of others."""
    op.results = tuple(results)
    for position, result in enumerate(results):
        result.owner, result.index = op, position


def add_result(op: Op, type: Type) -> None:
    op.results += (Value(type, op, len(op.results)),)
