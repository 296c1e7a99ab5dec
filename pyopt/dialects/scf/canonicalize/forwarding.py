"""Simplifies the values that any scf op passes to its regions and results."""

from pyopt.dialects.scf.canonicalize.channels import Channel, Forwarding, channels_of, remove_channels
from pyopt.ir.graph import Value
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def single_origin(op: Forwarding, rewriter: Rewriter) -> bool:
    """A block argument or result that can only ever be one value from outside is that value."""
    if not (channels := channels_of(op)):
        return False
    feeding = {receiver: channel for channel in channels for receiver in channel.receivers}
    origins = {receiver: _origin(receiver, feeding) for receiver in feeding if receiver.users}
    outer = {receiver: origin for receiver, origin in origins.items() if origin and origin.block.parent_op is not op}
    rewriter.replace_all_uses(outer, outer.values())
    return bool(outer)


def _origin(receiver: Value, feeding: dict[Value, Channel]) -> Value | None:
    """The value that reaches `receiver` along all chains of channels, if it is always the same."""
    origin, seen, pending = None, {receiver}, [receiver]
    while pending:
        for value in feeding[pending.pop()].sent:
            if value in seen:
                continue
            seen.add(value)
            if value in feeding:
                pending.append(value)
            elif origin:
                return None
            else:
                origin = value
    return origin


@canonicalization
def duplicate_channels(op: Forwarding, rewriter: Rewriter) -> bool:
    """Channels that are sent the same values from the same places deliver the same values."""
    first: dict[object, Channel] = {}
    changed = False
    for channel in channels_of(op):
        places = tuple([sender for sender, _ in channel.senders])
        original = first.setdefault((channel.sent, places, channel.receivers[0].type), channel)
        for receiver, earlier in zip(channel.receivers, original.receivers, strict=True):
            if receiver is not earlier and receiver.users:
                rewriter.replace_uses(receiver, earlier)
                changed = True
    return changed


@canonicalization
def unused_channels(op: Forwarding, rewriter: Rewriter) -> bool:
    if not (channels := channels_of(op)):
        return False
    unused = [channel for channel in channels if not any(receiver.users for receiver in channel.receivers)]
    if unused:
        remove_channels(op, unused, rewriter)
    return bool(unused)
