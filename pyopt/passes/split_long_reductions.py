"""Splits each long reduction with few results into two, so that many workgroups can share the first.

    %sum = linalg.reduce { arith.addf } ins(%x : tensor<1000000xf32>) outs(%start : tensor<f32>) dimensions = [0]

becomes

    %rows = tensor.expand_shape %most_of_x ... into tensor<244x4096xf32>
    %partial = linalg.generic ... ins(%rows) outs(%zeros : tensor<244xf32>)
    %most = linalg.generic ... ins(%partial) outs(%start : tensor<f32>)
    %sum = linalg.reduce { arith.addf } ins(%rest_of_x : tensor<576xf32>) outs(%most : tensor<f32>) dimensions = [0]

It takes structured ops on tensors and memrefs whose terms can be combined in any order: sums, products, minima, maxima
and bitwise ops. An op needs 65,536 terms or more for each of under 1,024 results, or a dynamic number for at most 4
results. That regroups sums and products of floats, which `keep-order` leaves as they are.
"""

from pyopt.dialects import arith, linalg, memref, tensor
from pyopt.dialects.affine.index_math import apply
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.dialects.memref.reshapes import expanded_type
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.tiling import Tile
from pyopt.passes.generate_kernels import KeepOrder
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.generics import emit_fill, emit_generic
from pyopt.transforms.kernels.indices import product
from pyopt.transforms.kernels.nests import Nest, Nests

_LONG, _CHUNK = 2**16, 2**12  # terms of one result, before and after
_FEW_RESULTS, _FEW_OF_ANY_LENGTH = 1024, 4


@define_pass(title="SplitLongReductionsPass", reorders=True)
def split_long_reductions(function: FunctionLike, *, keep_order: KeepOrder = False) -> bool:
    if function.name != "func.func":  # a kernel can't allocate the partial results
        return False
    nests, changed = Nests(), False
    pending = [op for op in function.walk(linalg.Structured) if "reduction" in op.iterator_types]
    while pending:
        if (nest := nests[pending.pop()]) and _is_long(nest) and (combiner := nest.combiner(keep_order)):
            stages = _split(nest, combiner[0])
            pending += [op for op in stages if None not in op.static_loop_ranges]
            changed = True
    return changed


def _is_long(nest: Nest) -> bool:
    length, results = product(nest.reduced_extents), product(nest.extents[loop] for loop in nest.picking)
    if results.terms or len(nest.op.outputs) > 1 or nest.op.walk(linalg.Index):
        return False
    if any(map.positions is None for map in nest.maps[:-1]):
        return False
    return (
        results.constant <= _FEW_OF_ANY_LENGTH
        if length.terms
        else length.constant >= _LONG and results.constant < _FEW_RESULTS
    )


def _split(nest: Nest, kind: type[Op]) -> list[linalg.Structured]:
    """Cuts the outermost reduced loop into chunks. Gives the ops that reduce each chunk, and all chunks."""
    op, rewriter, loop = nest.op, Rewriter(nest.op), nest.reduced[0]
    inner, bounds = product(nest.reduced_extents[1:]), op.emit_loop_bounds(rewriter)
    chunk = 1 if inner.terms else max(_CHUNK // max(inner.constant, 1), 1)
    length = AffineSymbol(0)
    count, done, rest = (
        apply(rewriter, it, [bounds[loop]]) for it in (length // chunk, length // chunk * chunk, length % chunk)
    )
    output, element = op.outputs[0], linalg.element_type_of(op.outputs[0])
    blank = (tensor.Empty if op.results else memref.Alloc).build([count, *linalg.emit_shape(rewriter, output)], element)
    partial = emit_fill(rewriter, neutral_element(kind, element), rewriter.value(blank))

    chunks, inputs, maps = AffineDim(op.loop_count), [], []
    for input, map in zip(op.inputs, nest.maps, strict=False):
        axis = map.results.index(AffineDim(loop)) if AffineDim(loop) in map.results else None
        inputs.append(input if axis is None else _in_chunks(rewriter, input, axis, done, [count, chunk]))
        maps.append(map.results if axis is None else (*map.results[:axis], chunks, *map.results[axis:]))
    maps.append((chunks, *nest.maps[-1].results))
    first = linalg.Generic(
        inputs,
        [partial],
        result_tensors=linalg.tensor_types([partial]),
        indexing_maps=[AffineMap(op.loop_count + 1, 0, results) for results in maps],
        iterator_types=["reduction" if it in nest.reduced else "parallel" for it in range(op.loop_count + 1)],
        body=op.payload().clone(),
    )
    if isinstance(step := first.body.entry.terminator.operands[0].owner, arith.Wrapping):
        step.overflow = frozenset()  # a partial sum may wrap where the running one doesn't
    partial = next(iter(rewriter.add(first).results), partial)

    rank = len(linalg.shape_of(partial))
    joining = [AffineMap.identity(rank), AffineMap(rank, 0, affine_dims(rank - 1, start=1))]
    totals = emit_generic(rewriter, [partial, output], joining, lambda x, total: rewriter.value(kind(total, x)))
    second = op.prev
    assert isinstance(second, linalg.Structured)
    if not op.results:
        rewriter.add(memref.Dealloc(partial))
    results = [totals] * len(op.results)
    if rest != 0:
        offsets = [done if it == loop else 0 for it in range(op.loop_count)]
        sizes = [rest if it == loop else bound for it, bound in enumerate(bounds)]
        parts = [_part(rewriter, it, map, Tile(offsets, sizes)) for it, map in zip(op.inputs, nest.maps, strict=False)]
        results = list(rewriter.add(op.on_operands(parts, [totals])).results)
    rewriter.replace(op, results)
    return [first, second]


def _part(rewriter: Rewriter, input: Value, map: AffineMap, tile: Tile) -> Value:
    loops = map.positions or ()
    return Tile(*[[numbers[loop] for loop in loops] for numbers in tile]).take(rewriter, input) if loops else input


def _in_chunks(
    rewriter: Rewriter, input: Value, axis: int, length: StaticOrDynamic, sizes: list[StaticOrDynamic]
) -> Value:
    """The first `length` elements along an axis, which becomes two axes of these sizes."""
    shape = linalg.emit_shape(rewriter, input)
    most = Tile([0] * len(shape), [*shape[:axis], length, *shape[axis + 1 :]]).take(rewriter, input)
    shape[axis : axis + 1] = sizes
    groups = tuple((at, at + 1) if at == axis else (at + (at > axis),) for at in range(len(shape) - 1))
    static = tuple(size if isinstance(size, int) else None for size in shape)
    if isinstance(most.type, MemRefType):
        type = expanded_type(most.type, groups, static)
        assert type
        return rewriter.value(memref.ExpandShape.build(most, groups, type, shape))
    return rewriter.value(tensor.ExpandShape.build(most, groups, TensorType(static, most.type.scalar), shape))
