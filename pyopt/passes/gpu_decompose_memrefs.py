"""Makes the loads, stores and subviews in each `gpu.launch` compute their own offsets.

    gpu.launch ... { memref.store %x, %m[%i, %j] : memref<?x?xf32> }

becomes

    %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    gpu.launch ... {
      %at = affine.apply affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>()[%i, %strides#0, %j]
      %element = memref.reinterpret_cast %base to offset: [%at], sizes: [], strides: []
      memref.store %x, %element[]
    }

The kernel then takes bare pointers and numbers, which is all that OpenCL can pass.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import affine, arith, gpu, memref
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.composition import compose
from pyopt.dialects.affine.validity import is_only_dimension
from pyopt.ir.affine_expr import AffineDim, AffineExpr, AffineSymbol, as_expr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.layouts import Extent
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


class _Parts(NamedTuple):
    base: Value
    offset: StaticOrDynamic
    strides: Sequence[StaticOrDynamic]


@define_pass(title="GpuDecomposeMemrefsPass", parallel=True)
def gpu_decompose_memrefs(op: Op) -> None:
    known: dict[Value, _Parts] = {}
    for access in dict.fromkeys(inner for launch in op.walk(gpu.Launch) for inner in launch.body.walk()):
        if not isinstance(access, memref.Load | memref.Store | memref.SubView):
            continue
        buffer = access.source if isinstance(access, memref.SubView) else access.memref
        if not (buffer.type.rank and buffer.type.strided):
            continue
        if buffer not in known:
            known[buffer] = _take_apart(buffer)
        if isinstance(access, memref.SubView):
            known.update([_flatten_view(access, known[buffer])])
        else:
            rewriter, parts = Rewriter(access), known[buffer]
            offset = _sum_of_products(rewriter, parts.offset, access.indices, parts.strides)
            element = rewriter.value(memref.ReinterpretCast.build(parts.base, offset, [], []))
            rewriter.set_operands(access, [*access.operands[: -1 - len(access.indices)], element])


def _take_apart(buffer: Value[MemRefType]) -> _Parts:
    """Right where the buffer is defined, which is mostly in front of the launch."""
    layout, block = buffer.type.strided, buffer.block
    assert layout
    rewriter = Rewriter.after(buffer.owner) if isinstance(buffer.owner, Op) else Rewriter(block.first)
    base, offset, *rest = rewriter.add(memref.ExtractStridedMetadata(buffer)).results
    return _Parts(base, _static_or([layout.offset], [offset])[0], _static_or(layout.strides, rest[buffer.type.rank :]))


def _static_or(extents: Sequence[Extent], values: Sequence[StaticOrDynamic]) -> list[StaticOrDynamic]:
    return [value if extent is None else extent for extent, value in zip(extents, values, strict=True)]


def _flatten_view(view: memref.SubView, source: _Parts) -> tuple[Value, _Parts]:
    rewriter, type, layout = Rewriter(view), view.result.type, view.result.type.strided
    assert layout
    kept = [dim for dim in range(len(source.strides)) if dim not in view.dropped_dims]
    offsets = _static_or(
        [layout.offset], [_sum_of_products(rewriter, source.offset, view.mixed_offsets, source.strides)]
    )
    steps = [_sum_of_products(rewriter, 0, [view.mixed_strides[dim]], [source.strides[dim]]) for dim in kept]
    sizes, strides = _static_or(type.shape, [view.mixed_sizes[dim] for dim in kept]), _static_or(layout.strides, steps)
    flat = rewriter.value(memref.ReinterpretCast(source.base, result=type, **Slice(offsets, sizes, strides).fields()))
    rewriter.replace(view, flat)
    return flat, _Parts(source.base, offsets[0], strides)


def _sum_of_products(
    rewriter: Rewriter, start: StaticOrDynamic, indices: Sequence[StaticOrDynamic], strides: Sequence[StaticOrDynamic]
) -> StaticOrDynamic:
    dims: list[Value] = []
    symbols: list[Value] = []

    def expression(item: StaticOrDynamic) -> AffineExpr:
        if isinstance(item, int):
            return as_expr(item)
        listed, kind = (dims, AffineDim) if is_only_dimension(item) else (symbols, AffineSymbol)
        listed.append(item)
        return kind(len(listed) - 1)

    total = expression(start)
    for index, stride in zip(indices, strides, strict=True):
        if isinstance(index, Value) and isinstance(stride, Value) and all(map(is_only_dimension, (index, stride))):
            index, stride = rewriter.value(arith.MulI(index, stride)), 1  # their product is not affine
        total += expression(index) * expression(stride)
    bound = compose(BoundMap.of([total], dims, symbols))
    constant = bound.map.results[0].constant
    return rewriter.value(affine.Apply(bound.operands, map=bound.map)) if constant is None else constant
