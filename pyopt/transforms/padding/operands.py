"""Pads the operands of a structured op on tensors, so that its loops get static trip counts or round ones."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, bufferization, cf, linalg
from pyopt.dialects._shaped.sizes import cast_to, size_of, sizes_of
from pyopt.dialects.affine.index_math import apply, maximum
from pyopt.dialects.linalg.subscripts import is_linear, loops_in, slopes
from pyopt.dialects.ub import POISON
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.attributes import Attribute, TypedAttr
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tile
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import plural
from pyopt.transforms.padding.pads import make_pad
from pyopt.transforms.padding.trips import can_zero, emit_zero, harmful_loops, skip_trips, zero_of

CopyBack = Literal["bufferization.materialize_in_destination", "linalg.copy", "none"]

_D0, _D1 = affine_dims(2)


class Padded(NamedTuple):
    op: linalg.Structured
    pads: list[Op]
    copies: list[Op]


def pad(
    op: linalg.Structured,
    multiples: Mapping[int, int],
    values: Sequence[Attribute] = (),
    *,
    nofold: Collection[int] = (),
    copy_back: CopyBack = "bufferization.materialize_in_destination",
    dynamic: bool = False,
) -> Padded:
    """Gives each loop in `multiples` as many trips as it can have at most, rounded up to its multiple.

    With `dynamic`, the actual trips are rounded up. `values` has the padding of each operand, by default 0. Those in
    `nofold` get a `tensor.pad` even if they don't grow. Where the new trips would change a result, the op skips them.
    """
    _check(op, multiples, values)
    rewriter, trips = Rewriter(op), dict[int, StaticOrDynamic]()
    for loop, multiple in multiples.items():
        if not dynamic and _most_trips(op, loop) is None:
            raise op.error(f"can't be padded along loop #{loop}, whose trips have no known bound; tile it first")
        most = size_of(rewriter, *op.loop_dimensions()[loop]) if dynamic else _most_trips(op, loop) or 0
        trips[loop] = apply(rewriter, _D0.ceildiv(multiple) * multiple, [most])
    return _pad_to(rewriter, op, trips, values, nofold, copy_back)


def pad_loops(
    op: linalg.Structured,
    sizes: Sequence[StaticOrDynamic],
    values: Sequence[Attribute] = (),
    *,
    to_multiple: bool = False,
) -> Padded:
    """Gives each loop whose size isn't 0 that many trips, or the next multiple of that.

    If only the running program can tell that a size is enough, it asserts that.
    """
    wanted = {loop: size for loop, size in enumerate(sizes) if integer_of(size) != 0}
    _check(op, wanted, values)
    rewriter, trips = Rewriter(op), dict(wanted)
    for loop, size in wanted.items():
        if not to_multiple and isinstance(size, int) and (most := _most_trips(op, loop) or 0) > size:
            raise op.error(f"can't be padded to {plural(size, 'trip')} of loop #{loop}, which may have {most}")
    for loop, size in wanted.items():
        extent = op.loop_dimensions()[loop]
        if to_multiple and _most_trips(op, loop) != size:
            trips[loop] = apply(rewriter, _D0.ceildiv(_D1) * _D1, [size_of(rewriter, *extent), size])
        elif isinstance(size, Value) or _most_trips(op, loop) is None:
            fits = arith.CmpI(rewriter.index(size_of(rewriter, *extent)), rewriter.index(size), predicate="sle")
            rewriter.add(cf.Assert(rewriter.value(fits), msg=f"loop #{loop} has more trips than it is padded to"))
    return _pad_to(rewriter, op, trips, values, (), "none")


def _check(op: linalg.Structured, sizes: Mapping[int, StaticOrDynamic], values: Sequence[Attribute]) -> None:
    if not op.is_on_tensors:
        raise op.error("can be padded only on tensors")
    for loop, size in sizes.items():
        if not 0 <= loop < op.loop_count or (isinstance(size, int) and size < 1):
            raise op.error(
                f"can't pad loop #{loop} by {size}: it has {plural(op.loop_count, 'loop')}, and sizes are positive"
            )
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        for subscript in map.results:
            is_moved = any(loop in sizes for loop in loops_in(subscript))
            if is_moved and not (is_linear(subscript) and min(slopes(subscript, map.dims)) >= 0):
                raise op.error(
                    f"can't be padded: the subscript '{subscript}' of operand #{position} doesn't rise evenly"
                )
        value, element = values[position] if position < len(values) else None, linalg.element_type_of(operand)
        fits = value is POISON or (isinstance(value, TypedAttr) and value.value_type is element)
        if linalg.is_array(operand) and not (fits if value else can_zero(element)):
            raise op.error(f"needs a padding value of type '{element}' for operand #{position}")


def _most_trips(op: linalg.Structured, loop: int) -> int | None:
    axes = [(operand, op.walked_axis(position, loop)) for position, operand in enumerate(op.operands)]
    bounds = [Bounds().upper_bound(Dimension(operand, axis)) for operand, axis in axes if axis is not None]
    return min((bound for bound in bounds if bound is not None), default=None)


def _pad_to(
    rewriter: Rewriter,
    op: linalg.Structured,
    trips: Mapping[int, StaticOrDynamic],
    values: Sequence[Attribute],
    nofold: Collection[int],
    copy_back: CopyBack,
) -> Padded:
    extents, operands, pads = op.loop_dimensions(), list(op.operands), list[Op]()
    grown = {loop: size for loop, size in trips.items() if extents[loop].static_size != size}
    paddings = [*values, *[zero_of(linalg.element_type_of(it)) for it in operands[len(values) :]]]
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        sizes = [_needed(rewriter, op, trips, Dimension(operand, axis), it) for axis, it in enumerate(map.results)]
        if isinstance(operand.type, TensorType) and (position in nofold or any(size is not None for size in sizes)):
            pads.append(rewriter.add(_make_pad(rewriter, operand, sizes, paddings[position], position in nofold)))
            operands[position] = pads[-1].result
    harmful = harmful_loops(op, grown, [None if it is POISON else it for it in paddings])
    limits = {loop: rewriter.index(size_of(rewriter, *extents[loop])) for loop in harmful}
    padded = rewriter.add(op.on_operands(operands[: len(op.inputs)], operands[len(op.inputs) :]))
    if limits:
        rewriter.replace(padded, padded := linalg.Generic.like(padded))
        skip_trips(padded, limits, lambda builder, loop: builder.value(linalg.Index(dim=loop)))
    results = [_cut_back(rewriter, result, output) for result, output in zip(padded.results, op.outputs, strict=True)]
    copies: list[Op] = []
    for result, output in zip(results, op.outputs, strict=True) if copy_back != "none" else ():
        copies.append(rewriter.add(_make_copy(result, output, copy_back)))
    rewriter.replace(op, [copy.result for copy in copies] or results)
    return Padded(padded, pads, copies)


def _needed(
    builder: Builder,
    op: linalg.Structured,
    trips: Mapping[int, StaticOrDynamic],
    axis: Dimension,
    subscript: AffineExpr,
) -> StaticOrDynamic | None:
    """The size that an axis must grow to, if it may have to."""
    if not any(loop in trips for loop in loops_in(subscript)):
        return None
    if isinstance(subscript, AffineDim):
        size = trips[subscript.position]
    else:
        extents, moving = op.loop_dimensions(), loops_in(subscript)
        counts = [
            trips[it] if it in trips else size_of(builder, *extents[it]) if it in moving else 1
            for it in sorted(extents)
        ]
        reach = subscript.substitute([count - 1 for count in affine_dims(len(counts))]) + 1
        size = apply(builder, AffineMap.of(len(counts), 0, [reach]), counts)
        size = maximum(builder, [_D0, _D1], [size, size_of(builder, *axis)])  # an image may be larger than its windows
    return None if size == axis.static_size else size


def _make_pad(
    builder: Builder, operand: Value, sizes: Sequence[StaticOrDynamic | None], value: Attribute | None, nofold: bool
) -> Op:
    type = operand.type
    assert isinstance(type, TensorType)
    padding = builder.constant(value, type.element) if value else emit_zero(builder, type.element)
    high = [
        0 if size is None else apply(builder, _D0 - _D1, [size, size_of(builder, operand, axis)])
        for axis, size in enumerate(sizes)
    ]
    shape = tuple(old if size is None else integer_of(size) for size, old in zip(sizes, type.shape, strict=True))
    made = make_pad(operand, [0] * len(high), high, padding, type.replace(shape=shape))
    made.nofold = nofold
    return made


def _cut_back(builder: Builder, padded: Value, output: Value) -> Value:
    sizes = [
        size if static is not None else builder.index(size)
        for size, static in zip(sizes_of(builder, output), linalg.shape_of(output), strict=True)
    ]
    return cast_to(builder, Tile([0] * len(sizes), sizes).take(builder, padded), output.type)


def _make_copy(source: Value, dest: Value, kind: CopyBack) -> Op:
    if kind == "linalg.copy":
        return linalg.Copy.build([source], [dest])
    return bufferization.MaterializeInDestination(source, dest, updated=dest.type)
