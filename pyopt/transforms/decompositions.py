"""Writes the ops of linalg that have no loop nest of their own as generic ops."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import inf

from pyopt.dialects import arith, linalg, math, memref, scf, tensor
from pyopt.dialects._shaped.sizes import size_of, sizes_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.types import FloatType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.generics import emit_generic


def decompose_softmax(op: linalg.Softmax) -> Op:
    """Gives the last of the new ops, which divides."""
    rewriter = Rewriter(op)
    element, axis, emit = op.input.type.element, op.dimension, rewriter.value
    if not isinstance(element, FloatType):
        raise op.error(f"needs floats, but has '{element}'")

    def total(source: Value, kind: type[Op], start: float) -> Value:
        initial = rewriter.constant(start, element)
        filled = _generic(rewriter, [], _room_for_totals(op, rewriter), lambda _: initial)
        return _generic(rewriter, [source], filled, lambda x, so_far: emit(kind(so_far, x)), axis)

    peak = total(op.input, arith.MaxNumF, -inf)
    powers = _generic(
        rewriter, [op.input, peak], op.output, lambda x, most, _: emit(math.Exp(emit(arith.SubF(x, most)))), axis
    )
    sums = total(powers, arith.AddF, 0)
    shares = _generic(rewriter, [powers, sums], powers, lambda x, whole, _: emit(arith.DivF(x, whole)), axis)
    last = op.prev
    assert last
    for room in () if op.results else (peak, sums):
        rewriter.add(memref.Dealloc(room))
    rewriter.replace(op, [shares] if op.results else [])
    return last


def _room_for_totals(op: linalg.Softmax, rewriter: Rewriter) -> Value:
    sizes = [size for axis, size in enumerate(sizes_of(rewriter, op.input)) if axis != op.dimension]
    shape = tuple(size if isinstance(size, int) else None for size in sizes)
    dynamic, element = [size for size in sizes if isinstance(size, Value)], op.input.type.element
    if op.results:
        return rewriter.value(tensor.Empty(dynamic, result=TensorType(shape, element)))
    return rewriter.value(memref.Alloc(dynamic, result=MemRefType(shape, element)))


def _tiles(op: linalg.Relayout, rewriter: Rewriter) -> dict[int, Value]:
    return {axis: rewriter.index(size) for axis, size in zip(op.inner_dims_pos, op.tiles, strict=True)}


def decompose_pack(op: linalg.Pack) -> None:
    rewriter = Rewriter(op)
    rank, tiles, emit = op.source.type.rank, _tiles(op, rewriter), rewriter.value
    limits = {axis: rewriter.index(size_of(rewriter, op.source, axis)) for axis in tiles if op.padding_value}

    def element(_: Value) -> Value:
        loops = [emit(linalg.Index(dim=loop)) for loop in range(op.dest.type.rank)]
        place = dict(zip(op.outer_dims_perm or range(rank), loops, strict=False))
        for (axis, tile), inner in zip(tiles.items(), loops[rank:], strict=True):
            place[axis] = emit(arith.AddI(emit(arith.MulI(place[axis], tile)), inner))
        read = tensor.Extract(op.source, [place[axis] for axis in range(rank)])
        if not (op.padding_value and limits):
            return emit(read)
        tests = [emit(arith.CmpI(place[axis], limit, predicate="ult")) for axis, limit in limits.items()]
        choice = rewriter.add(scf.If.build(reduce(lambda *pair: emit(arith.AndI(*pair)), tests), read.result_types))
        with rewriter.at(choice.then.entry, leave := choice.then.entry.terminator):
            leave.set_operands([emit(read)])
        choice.otherwise.entry.terminator.set_operands([op.padding_value])
        return choice.result

    rewriter.replace(op, _generic(rewriter, [], op.dest, element))


def decompose_unpack(op: linalg.Unpack) -> None:
    rewriter = Rewriter(op)
    rank, tiles, emit = op.dest.type.rank, _tiles(op, rewriter), rewriter.value

    def element(_: Value) -> Value:
        place = [emit(linalg.Index(dim=loop)) for loop in range(rank)]
        outer = [emit(arith.DivUI(index, tiles[axis])) if axis in tiles else index for axis, index in enumerate(place)]
        inner = [emit(arith.RemUI(place[axis], tile)) for axis, tile in tiles.items()]
        return emit(tensor.Extract(op.source, [*[outer[axis] for axis in op.outer_dims_perm or range(rank)], *inner]))

    rewriter.replace(op, _generic(rewriter, [], op.dest, element))


def _generic(
    rewriter: Rewriter, inputs: Sequence[Value], output: Value, payload: Callable[..., Value], across: int | None = None
) -> Value:
    """Gives the updated output. An operand of a lower rank than the first lacks the dimension `across`."""
    operands = [*inputs, output]
    loops = range(len(linalg.shape_of(operands[0])))
    kept = [loop for loop in loops if loop != across]
    axes = [loops if len(linalg.shape_of(operand)) == len(loops) else kept for operand in operands]
    maps = [AffineMap.projection(len(loops), it) for it in axes]
    return emit_generic(rewriter, operands, maps, payload)
