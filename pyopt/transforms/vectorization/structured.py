"""Vectorizes a structured op whose subscripts are loops or constants.

Each input becomes a vector with a dimension for every loop. An output has those of its own loops, and
`vector.multi_reduction` sums over the others.
"""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, linalg, tensor, ub, vector
from pyopt.dialects.vector.shapes import Dim, vector_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.accumulations import Accumulation, accumulation_of
from pyopt.transforms.expansions.affine import expand
from pyopt.transforms.vector_lowering.building import extract, transposed
from pyopt.transforms.vectorization.extracts import emit_extract
from pyopt.transforms.vectorization.payloads import Widener, can_widen, has_zero, is_lane, product_in, spread
from pyopt.transforms.vectorization.spaces import Space, choose_dims, emit_masked, loop_extents, plain_loops


def has_plain_subscripts(op: linalg.Structured) -> bool:
    return all(
        len(set(plain_loops(map))) + sum(it.constant is not None for it in map.results) == len(map.results)
        for map in op.indexing_maps
    )


def vectorize_structured(
    rewriter: Rewriter, op: linalg.Structured, sizes: Sequence[Dim], nd_extract: bool, assume_full: bool
) -> list[Value]:
    payload = op.payload().entry
    for inner in payload.ops[:-1]:
        _check_payload_op(op, inner, nd_extract)
    _check_constant_subscripts(op)
    reductions = _reductions(op, payload)
    space = Space(rewriter, op, choose_dims(op, loop_extents(op), sizes), assume_full)
    vectors = Widener(rewriter, space.dims, lambda: space.mask(space.loops))
    zero = rewriter.constant(0)
    for position, (map, element) in enumerate(zip(op.indexing_maps, payload.arguments, strict=True)):
        loops = space.loops if position < len(op.inputs) else sorted(plain_loops(map))
        vectors[element] = _read(space, op.operands[position], map, loops, zero)
    for inner in payload.ops[:-1]:
        if isinstance(inner, affine.Apply):
            Rewriter().replace(inner, expand(Rewriter(inner), inner.bound_map))
    for inner in payload.ops[:-1]:
        if inner in reductions:
            vectors[inner.result] = _reduce(space, vectors, *reductions[inner])
        elif isinstance(inner, linalg.Index):
            vectors[inner.result] = _count(space, inner.dim)
        elif isinstance(inner, tensor.Extract):
            vectors[inner.result] = emit_extract(space, vectors, inner)
        else:
            vectors.widen(inner)
    outputs = zip(payload.terminator.operands, op.outputs, op.indexing_maps[len(op.inputs) :], strict=True)
    return [
        updated
        for scalar, output, map in outputs
        for updated in _write(space, vectors[scalar], output, map, sorted(plain_loops(map)))
    ]


def _check_payload_op(op: linalg.Structured, inner: Op, nd_extract: bool) -> None:
    if isinstance(inner, tensor.Extract) and has_zero(inner.result.type) and op.loop_count:
        if len(inner.indices) != 1 and not nd_extract:
            raise op.error("extracts from a tensor that isn't 1-D, which needs 'vectorize_nd_extract'")
    elif isinstance(inner, affine.Apply) and inner.map.is_always_defined:
        return
    elif not (isinstance(inner, linalg.Index) or can_widen(inner)):
        raise op.error(f"holds '{inner.name}', which has no form for vectors").note(inner.location, "here")


def _check_constant_subscripts(op: linalg.Structured) -> None:
    """An op without trips may have empty operands, and a transfer is masked only along its operand's own loops."""
    bounds = Bounds()
    may_be_empty = {loop for loop, extent in enumerate(loop_extents(op)) if bounds[extent].range.least < 1}
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        for axis, subscript in enumerate(map.results if may_be_empty - set(plain_loops(map)) else ()):
            if subscript.constant is not None and bounds[Dimension(operand, axis)].range.least <= subscript.constant:
                raise op.error(f"may have no trips, and then dimension #{axis} of operand #{position} may be empty")


def _reductions(op: linalg.Structured, payload: Block) -> dict[Op, tuple[Accumulation, Value, list[int]]]:
    """For the step of each output that lacks some loops: what it does, the output's element, and those loops."""
    found = {}
    for position, new in enumerate(payload.terminator.operands, len(op.inputs)):
        total, kept = payload.arguments[position], plain_loops(op.indexing_maps[position])
        if reduced := [loop for loop in range(op.loop_count) if loop not in kept]:
            if not (accumulation := accumulation_of(payload, total, new)):
                raise op.error(f"updates operand #{position} in a way that no vector reduction does")
            found[accumulation.step] = accumulation, total, reduced
    return found


def _read(space: Space, operand: Value, map: AffineMap, loops: Sequence[int], zero: Value) -> Value:
    if not linalg.is_array(operand):
        return operand
    builder, element = space.builder, operand.type.scalar
    padding, type = builder.value(ub.Poison(result=element)), vector_of(space.dims_of(loops), element)
    read = vector.TransferRead(operand, padding=padding, result=type, **space.place(map, loops, zero))
    (lanes,) = emit_masked(builder, read, space.mask(plain_loops(map)))
    return lanes if loops else extract(builder, lanes)


def _write(space: Space, lanes: Value, output: Value, map: AffineMap, loops: Sequence[int]) -> Sequence[Value]:
    builder = space.builder
    lanes = spread(builder, lanes, space.dims_of(loops))
    write = vector.TransferWrite(lanes, output, **space.place(map, loops, builder.constant(0)))
    return emit_masked(builder, write, space.mask(plain_loops(map)))


def _reduce(space: Space, vectors: Widener, accumulation: Accumulation, total: Value, loops: list[int]) -> Value:
    terms = vectors.full(accumulation.term)
    reduction = vector.MultiReduction(terms, vectors[total], kind=accumulation.kind, dims=tuple(loops))
    return emit_masked(space.builder, reduction, space.mask(space.loops))[0]


def _count(space: Space, loop: int) -> Value:
    """The index of a loop in each lane. That of the last loop stays one row."""
    steps = space.builder.value(vector.Step(result=vector_of([space.dims[loop]], index)))
    order = list(space.loops)
    if loop == order[-1]:
        return steps
    order[loop], order[-1] = order[-1], loop
    return transposed(space.builder, spread(space.builder, steps, space.dims_of(order)), order)


def is_contraction(op: linalg.Structured) -> bool:
    product, maps = product_in(op.payload().entry), op.indexing_maps
    if not product or len(product.conversions) != 2 or not all(map.positions is not None for map in maps):
        return False
    lhs, rhs, kept = (set(plain_loops(map)) for map in maps)
    return lhs | rhs == set(range(op.loop_count)) and bool(lhs & rhs - kept) and lhs - kept == rhs - kept


def vectorize_contraction(
    rewriter: Rewriter, op: linalg.Structured, sizes: Sequence[Dim], assume_full: bool
) -> Sequence[Value]:
    """Gives an op that `is_contraction` a `vector.contract` straight away, and each vector the shape of its operand."""
    product, maps = product_in(op.payload().entry), op.indexing_maps
    assert product and all(is_lane(operand.type.scalar) for operand in op.operands)
    space, zero = Space(rewriter, op, choose_dims(op, loop_extents(op), sizes), assume_full), rewriter.constant(0)
    lhs, rhs, acc = (_read(space, it, map, plain_loops(map), zero) for it, map in zip(op.operands, maps, strict=True))
    factors = product.convert(rewriter, 0, lhs), product.convert(rewriter, 1, rhs)
    iterators = tuple("parallel" if loop in plain_loops(maps[2]) else "reduction" for loop in space.loops)
    contraction = vector.Contract(*factors, acc, indexing_maps=maps, iterator_types=iterators, kind=product.kind)
    (sums,) = emit_masked(rewriter, contraction, space.mask(space.loops))
    return _write(space, sums, op.outputs[0], maps[2], plain_loops(maps[2]))
