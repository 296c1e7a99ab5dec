"""The part of `gpu.shuffle` that is the same on every target."""

from pyopt.dialects import arith, gpu
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.types import i1, i32
from pyopt.transforms.expansions.formulas import Term


def lane_number(builder: Builder) -> Term:
    return Term(builder, builder.value(gpu.LaneId())).cast(arith.IndexCastUI, i32)


def shuffle_is_valid(op: gpu.Shuffle, builder: Builder) -> Value:
    """The second result: this lane, the offset and the lane that is read all lie below the width."""
    if not op.valid.users:
        return builder.constant(0, i1)
    lane = lane_number(builder)
    greatest = lane.apply(arith.MaxUI, lane.term(op.offset))
    if op.mode != "idx":
        source = lane.apply({"xor": arith.XOrI, "up": arith.SubI, "down": arith.AddI}[op.mode], lane.term(op.offset))
        greatest = greatest.apply(arith.MaxUI, source)
    return greatest.apply(arith.CmpI, lane.term(op.width), predicate="ult").value


def rotate_by_shuffle(op: gpu.Rotate, builder: Builder) -> tuple[Value, Value]:
    lane = lane_number(builder)
    source = lane + op.offset & op.width - 1
    shuffle = builder.add(gpu.Shuffle(op.value, source.value, lane.term(op.width).value, mode="idx"))
    return shuffle.received, (lane < op.width).value
