"""Reductions and exchanges between threads. All of the workgroup or warp must take part."""

from collections.abc import Sequence

from pyopt.dialects import gpu
from pyopt.interpreter.combining import function_of, pairwise
from pyopt.interpreter.kernels.warps import from_lane, lane_of
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum
from pyopt.ir import registry
from pyopt.ir.types import FloatType


def _reduced(op: gpu.AllReduce | gpu.SubgroupReduce, values: Sequence[Datum]) -> Datum:
    """A kind is the name of an op in arith, less the letter for its type."""
    type = op.value.type
    letter = "f" if isinstance(type.scalar, FloatType) else "i"
    kind = registry.find_op(f"arith.{op.kind}") or registry.op_class(f"arith.{op.kind}{letter}")
    return pairwise(function_of(kind, type, type), values)


@meaning
def all_reduce(op: gpu.AllReduce, frame: Frame) -> Running[Datum]:
    values = yield Meeting(op, "workgroup", frame[op.value])
    if op.kind:
        return _reduced(op, values)
    while len(values) > 1:  # in the order of `pairwise`
        totals: list[Datum] = []
        for pair in zip(values[::2], values[1::2], strict=False):
            totals += yield from frame.run(op.body, pair)
        values = [*totals, *values[len(values) & ~1 :]]
    return values[0]


@meaning
def subgroup_reduce(op: gpu.SubgroupReduce, frame: Frame) -> Running[Datum]:
    values = yield Meeting(op, "warp", frame[op.value])
    if not op.cluster_size:
        return _reduced(op, values)
    lane, stride = lane_of(frame), op.cluster_stride
    first = lane - lane % (op.cluster_size * stride) + lane % stride
    return _reduced(op, values[first::stride][: op.cluster_size])


@meaning
def shuffle(op: gpu.Shuffle, frame: Frame) -> Running[list[Datum]]:
    lane, offset, width = lane_of(frame), frame.integer(op.offset), frame.integer(op.width)
    source = {"xor": lane ^ offset, "up": lane - offset, "down": lane + offset, "idx": offset}[op.mode]
    values = yield Meeting(op, "warp", frame[op.value])
    is_valid = all(0 <= number < width for number in (lane, offset, source))
    return [from_lane(op, values, source if is_valid else -1), int(is_valid)]


@meaning
def rotate(op: gpu.Rotate, frame: Frame) -> Running[list[Datum]]:
    lane = lane_of(frame)
    values = yield Meeting(op, "warp", frame[op.value])
    return [from_lane(op, values, (lane + op.offset) % op.width if lane < op.width else -1), int(lane < op.width)]


@meaning
def broadcast(op: gpu.SubgroupBroadcast, frame: Frame) -> Running[Datum]:
    source = frame.integer(op.lane) if op.lane else 0
    return from_lane(op, (yield Meeting(op, "warp", frame[op.value])), source)
