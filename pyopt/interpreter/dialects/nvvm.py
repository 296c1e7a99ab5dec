"""Special registers, the barrier, shuffles, and WMMA on fragments."""

from collections.abc import Sequence

from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.dialects import arith, nvvm
from pyopt.interpreter.combining import function_of, pairwise
from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.kernels.warps import (
    Place,
    fragment_of,
    lane_of,
    load_matrix,
    matrix_of,
    multiply_matrices,
    once_per_warp,
    store_matrix,
)
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.aggregates import assembled
from pyopt.interpreter.values import Array, Datum
from pyopt.ir.operation import Op

_REDUCTIONS: dict[str, type[Op]] = {
    "add": arith.AddI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
    "min": arith.MinSI,
    "max": arith.MaxSI,
    "umin": arith.MinUI,
    "umax": arith.MaxUI,
}


@meaning
def read_register(op: nvvm.ReadRegister, frame: Frame) -> Datum:
    value = _register(op, frame)
    if op.range and op.range.lower < op.range.upper and not op.range.lower <= value < op.range.upper:
        return Poison(op, f"{value} is outside its range")
    return value


def _register(op: nvvm.ReadRegister, frame: Frame) -> int:
    invocation = frame.invocation
    by_axis = {
        "tid": invocation.local_id,
        "ntid": invocation.workgroup_size,
        "ctaid": invocation.workgroup_id,
        "nctaid": invocation.workgroup_count,
    }
    in_clusters = ("clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid")
    by_axis |= zip(in_clusters, invocation.cluster_numbers(), strict=True)
    match op.name.removeprefix("nvvm.read.ptx.sreg.").rsplit(".", 1):
        case ["laneid"]:
            return lane_of(frame)
        case ["warpsize"]:
            return WARP_SIZE
        case [name, axis] if name in by_axis:
            return by_axis[name]["xyz".index(axis)]
    raise Unsupported(op, "reads a register that has no meaning yet")


@meaning
def barrier(op: nvvm.Barrier0, frame: Frame) -> Running[None]:
    yield Meeting(op)


@meaning
def shuffle(op: nvvm.ShflSync, frame: Frame) -> Running[Datum]:
    """The low bits of `clamp` are the farthest lane to read, and its second byte masks the bits that name a segment."""
    lane, lane_bits = lane_of(frame), WARP_SIZE - 1
    members, offset, clamp = frame.integer(op.mask), frame.integer(op.offset) & lane_bits, frame.integer(op.clamp)
    if not members >> lane & 1:
        raise Undefined(op, f"is run by lane {lane}, which its mask leaves out")
    segment = clamp >> 8 & lane_bits
    first, farthest = lane & segment, lane & segment | clamp & lane_bits & ~segment
    sources = {"bfly": lane ^ offset, "up": lane - offset, "down": lane + offset, "idx": first | offset & ~segment}
    source = sources[op.kind]
    is_valid = source >= farthest if op.kind == "up" else source <= farthest
    source = source if is_valid else lane
    values = yield Meeting(op, "warp", frame[op.value])
    takes_part = source < len(values) and members >> source & 1
    received = values[source] if takes_part else Poison(op, "it reads a lane that takes no part")
    return assembled(op, op.result.type, iter([received, int(is_valid)])) if op.with_flag else received


@meaning
def reduction(op: nvvm.ReduxSync, frame: Frame) -> Running[Datum]:
    if op.kind not in _REDUCTIONS:
        raise Unsupported(op, f"has no meaning yet for '{op.kind}'")
    members = frame.integer(op.mask)
    if not members >> lane_of(frame) & 1:
        raise Undefined(op, f"is run by lane {lane_of(frame)}, which its mask leaves out")
    values = yield Meeting(op, "warp", frame[op.value])
    taken = [value for lane, value in enumerate(values) if members >> lane & 1]
    return pairwise(function_of(_REDUCTIONS[op.kind], op.value.type, op.value.type), taken)


@meaning
def load(op: nvvm.WmmaLoad | nvvm.FixedLoad, frame: Frame) -> Running[Datum]:
    variant = op.variant(**{op.frag: op.eltype}) if isinstance(op, nvvm.WmmaLoad) else op.variant
    fragment, transposed = Fragment(variant, op.frag), isinstance(op, nvvm.WmmaLoad) and op.layout == "col"

    def work(places: list[Place]) -> Array:
        return load_matrix(op, frame, places, fragment.matrix.shape, fragment.matrix.element, transposed)

    matrix = yield from once_per_warp(op, frame, (frame.defined(op.address), frame.integer(op.stride)), work)
    return fragment_of(op, fragment, matrix, lane_of(frame))


@meaning
def store(op: nvvm.WmmaStore | nvvm.FixedStore, frame: Frame) -> Running[None]:
    fragment = Fragment(op.variant(c=op.eltype) if isinstance(op, nvvm.WmmaStore) else op.variant, "c")
    transposed = isinstance(op, nvvm.WmmaStore) and op.layout == "col"

    def work(by_lane: Sequence[tuple[Place, Sequence[Datum]]]) -> None:
        places, registers = zip(*by_lane, strict=True)
        store_matrix(op, frame, places, matrix_of(fragment, registers), fragment.matrix.element, transposed)

    place = frame.defined(op.address), frame.integer(op.stride)
    yield from once_per_warp(op, frame, (place, frame.all(op.registers)), work)


@meaning
def multiply(op: nvvm.WmmaMma | nvvm.FixedMma, frame: Frame) -> Running[Datum]:
    variant = op.variant(a=op.factor, c=op.accumulator) if isinstance(op, nvvm.WmmaMma) else op.variant
    accumulator = Fragment(variant, "c")

    def work(by_lane: Sequence[Sequence[Datum]]) -> Array:
        matrices, start = [], 0
        for fragment in (Fragment(variant, frag) for frag in "abc"):
            end = start + len(fragment.registers)
            matrices.append(matrix_of(fragment, [registers[start:end] for registers in by_lane]))
            start = end
        lhs, rhs, acc = matrices
        return multiply_matrices(lhs, rhs, acc, accumulator.matrix.element)

    product = yield from once_per_warp(op, frame, frame.all(op.registers), work)
    return fragment_of(op, accumulator, product, lane_of(frame))
