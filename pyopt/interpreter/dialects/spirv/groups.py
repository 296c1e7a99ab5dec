"""What the invocations of a subgroup exchange. All of them must take part."""

from functools import reduce

from pyopt.dialects import arith, spirv
from pyopt.interpreter.combining import pairwise
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.kernels.warps import from_lane, lane_of
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.aggregates import lanes
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op


def check_scope(op: spirv.GroupOp) -> None:
    if op.execution_scope != "Subgroup":
        raise Unsupported(op, "has no meaning yet beyond a subgroup")


@meaning
def elect(op: spirv.GroupNonUniformElect, frame: Frame) -> Running[int]:
    check_scope(op)
    yield Meeting(op, "warp")
    return int(lane_of(frame) == 0)


@meaning
def exchange(op: spirv.GroupExchange, frame: Frame) -> Running[Datum]:
    check_scope(op)
    lane, source = lane_of(frame), frame.integer(op.selector)
    match op:
        case spirv.GroupNonUniformShuffleXor():
            source ^= lane
        case spirv.GroupNonUniformShuffleUp():
            source = lane - source
        case spirv.GroupNonUniformShuffleDown():
            source += lane
    values = yield Meeting(op, "warp", frame[op.value])
    return from_lane(op, values, source)


@meaning
def quad_swap(op: spirv.GroupNonUniformQuadSwap, frame: Frame) -> Running[Datum]:
    values = yield Meeting(op, "warp", frame[op.value])
    return from_lane(op, values, lane_of(frame) ^ frame.integer(op.direction) + 1)


@meaning
def rotate(op: spirv.GroupNonUniformRotate, frame: Frame) -> Running[Datum]:
    check_scope(op)
    lane, size = lane_of(frame), frame.integer(op.cluster_size) if op.cluster_size else WARP_SIZE
    values = yield Meeting(op, "warp", frame[op.value])
    return from_lane(op, values, lane - lane % size + (lane + frame.integer(op.delta)) % size)


@meaning
def broadcast(op: spirv.GroupBroadcast, frame: Frame) -> Running[Datum]:
    x, y, z = [*lanes(frame.defined(op.local_id)), 0, 0][:3]
    width, height, _ = frame.invocation.workgroup_size
    values = yield Meeting(op, "warp" if op.execution_scope == "Subgroup" else "workgroup", frame[op.value])
    return from_lane(op, values, x + width * (y + height * z))


_COMBINERS: dict[type[Op], type[Op]] = {
    **dict.fromkeys([spirv.GroupNonUniformIAdd, spirv.GroupIAdd], arith.AddI),
    **dict.fromkeys([spirv.GroupNonUniformIMul, spirv.GroupIMul], arith.MulI),
    **dict.fromkeys([spirv.GroupNonUniformSMax, spirv.GroupSMax], arith.MaxSI),
    **dict.fromkeys([spirv.GroupNonUniformSMin, spirv.GroupSMin], arith.MinSI),
    **dict.fromkeys([spirv.GroupNonUniformUMax, spirv.GroupUMax], arith.MaxUI),
    **dict.fromkeys([spirv.GroupNonUniformUMin, spirv.GroupUMin], arith.MinUI),
    **dict.fromkeys([spirv.GroupNonUniformFAdd, spirv.GroupFAdd], arith.AddF),
    **dict.fromkeys([spirv.GroupNonUniformFMul, spirv.GroupFMul], arith.MulF),
    **dict.fromkeys([spirv.GroupNonUniformFMax, spirv.GroupFMax], arith.MaxNumF),
    **dict.fromkeys([spirv.GroupNonUniformFMin, spirv.GroupFMin], arith.MinNumF),
    **dict.fromkeys([spirv.GroupNonUniformBitwiseAnd, spirv.GroupNonUniformLogicalAnd], arith.AndI),
    **dict.fromkeys([spirv.GroupNonUniformBitwiseOr, spirv.GroupNonUniformLogicalOr], arith.OrI),
    **dict.fromkeys([spirv.GroupNonUniformBitwiseXor, spirv.GroupNonUniformLogicalXor], arith.XOrI),
}


@meaning
def reduction(op: spirv.GroupReduction, frame: Frame) -> Running[Datum]:
    is_subgroup = op.execution_scope == "Subgroup"
    combine = elementwise(op, borrow(op, _COMBINERS[type(op)], [op.value.type] * 2))
    values = yield Meeting(op, "warp" if is_subgroup else "workgroup", frame[op.value])
    lane = lane_of(frame) if is_subgroup else frame.invocation.rank
    match op.group_operation:
        case "Reduce":
            return pairwise(combine, values)
        case "InclusiveScan":
            return reduce(combine, values[: lane + 1])
        case "ClusteredReduce" if op.cluster_size and (size := frame.integer(op.cluster_size)) > 0:
            return pairwise(combine, values[lane - lane % size :][:size])
    raise Unsupported(op, f"has no meaning yet for '{op.group_operation}'")


@meaning
def uniform_reduction(op: spirv.UniformReduction, frame: Frame) -> Running[Datum]:
    if op.group_operation not in ("Reduce", "InclusiveScan"):
        raise Unsupported(op, f"has no meaning yet for '{op.group_operation}'")
    is_subgroup = op.execution_scope == "Subgroup"
    combine = elementwise(op, borrow(op, _COMBINERS[type(op)], [op.value.type] * 2))
    values = yield Meeting(op, "warp" if is_subgroup else "workgroup", frame[op.value])
    own = lane_of(frame) if is_subgroup else frame.invocation.rank
    return pairwise(combine, values) if op.group_operation == "Reduce" else reduce(combine, values[: own + 1])
