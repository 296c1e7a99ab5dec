"""What the invocations of a subgroup exchange. All of them must take part."""

from functools import reduce

from pyopt.dialects import arith, spirv
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.warps import from_lane, lane_of
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op


def _check_scope(op: spirv.GroupNonUniformElect | spirv.GroupExchange | spirv.GroupReduction) -> None:
    if op.execution_scope != "Subgroup":
        raise Unsupported(op, "has no meaning yet beyond a subgroup")


@meaning
def elect(op: spirv.GroupNonUniformElect, frame: Frame) -> Running[int]:
    _check_scope(op)
    yield Meeting(op, "warp")
    return int(lane_of(frame) == 0)


@meaning
def exchange(op: spirv.GroupExchange, frame: Frame) -> Running[Datum]:
    _check_scope(op)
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


_COMBINERS: dict[type[Op], type[Op]] = {
    spirv.GroupNonUniformIAdd: arith.AddI,
    spirv.GroupNonUniformIMul: arith.MulI,
    spirv.GroupNonUniformSMax: arith.MaxSI,
    spirv.GroupNonUniformSMin: arith.MinSI,
    spirv.GroupNonUniformUMax: arith.MaxUI,
    spirv.GroupNonUniformUMin: arith.MinUI,
    spirv.GroupNonUniformFAdd: arith.AddF,
    spirv.GroupNonUniformFMul: arith.MulF,
    spirv.GroupNonUniformFMax: arith.MaxNumF,
    spirv.GroupNonUniformFMin: arith.MinNumF,
    **dict.fromkeys([spirv.GroupNonUniformBitwiseAnd, spirv.GroupNonUniformLogicalAnd], arith.AndI),
    **dict.fromkeys([spirv.GroupNonUniformBitwiseOr, spirv.GroupNonUniformLogicalOr], arith.OrI),
    **dict.fromkeys([spirv.GroupNonUniformBitwiseXor, spirv.GroupNonUniformLogicalXor], arith.XOrI),
}


@meaning
def reduction(op: spirv.GroupReduction, frame: Frame) -> Running[Datum]:
    _check_scope(op)
    lane, combine = lane_of(frame), elementwise(op, borrow(op, _COMBINERS[type(op)], [op.value.type] * 2))
    values = yield Meeting(op, "warp", frame[op.value])
    match op.group_operation:
        case "Reduce":
            return reduce(combine, values)
        case "InclusiveScan":
            return reduce(combine, values[: lane + 1])
        case "ClusteredReduce" if op.cluster_size and (size := frame.integer(op.cluster_size)) > 0:
            return reduce(combine, values[lane - lane % size :][:size])
    raise Unsupported(op, f"has no meaning yet for '{op.group_operation}'")
