"""Closes the region of a dispatch: each value from outside is recomputed inside, or becomes an argument."""

from collections.abc import Sequence
from typing import TypeGuard

from pyopt.dialects import arith, flow, scf, tensor
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.flow.canonicalize import is_scalar_constant
from pyopt.dialects.tensor.tiles import shift
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import FloatType, IntegerType
from pyopt.passes.iree_flow_dispatch_linalg_on_tensors_pass.body import Body, load_tile
from pyopt.rewrite.rewriter import Rewriter

_CHEAP = (arith.IndexCast, tensor.Extract, tensor.Empty, tensor.ExpandShape, tensor.CollapseShape, tensor.ExtractSlice)


def isolate(body: Body) -> tuple[list[Value], list[int]]:
    """Gives the region its arguments. Returns the values to pass for them, and each result's tie."""
    entry = body.region.entry
    untied = [target for target in body.targets if target not in body.tied]
    for extract in filter(_is_tile, entry.walk()):
        _skip_outer_slice(extract)
    needed = [value for value in body.region.captured_values() if value not in untied]
    needed.sort(key=lambda value: value in body.tied or value in body.outputs)  # outputs are the last operands
    captured, recomputed = _trace(needed)
    builder = Builder(entry, entry.first, entry.terminator.location)
    inner: dict[Value, Value] = {}
    loads = []
    for value in captured + untied:
        inner[value] = entry.add_argument(flow.inner_type(value.type, "readonly"), builder.location)
        if isinstance(value.type, TensorType):
            loads.append(builder.add(flow.DispatchTensorLoad.build(inner[value], value.type)))
            inner[value] = loads[-1].result
    for op in _leaves_first(recomputed):
        builder.add(op.clone(inner))
    for op in entry.walk():
        Rewriter().set_operands(op, [inner.get(operand, operand) for operand in op.operands])
    for load in loads:
        for user in list(load.result.users):
            if _is_tile(user):
                load_tile(load, user)
    ties = [captured.index(target) if target in body.tied else flow.UNTIED for target in body.targets]
    return [body.tied.get(value, value) for value in captured], ties


def _is_tile(op: Op) -> TypeGuard[tensor.ExtractSlice]:
    return isinstance(op, tensor.ExtractSlice) and isinstance(op.parent_op, scf.For)


def _skip_outer_slice(part: tensor.ExtractSlice) -> None:
    """A tile of a slice is taken from the slice's source, so that only the tile is loaded."""
    outer = part.source.owner
    if not (isinstance(outer, tensor.ExtractSlice) and all_equal(outer.mixed_strides, 1)) or outer.dropped_dims:
        return
    builder = Rewriter(part)
    offsets = [shift(builder, *pair) for pair in zip(part.mixed_offsets, outer.mixed_offsets, strict=True)]
    if (slice := part.slice._replace(offsets=offsets)).fits(outer.source.type.shape):
        Rewriter().replace(
            part, [builder.value(tensor.ExtractSlice(outer.source, result=part.result.type, **slice.fields()))]
        )


def _trace(needed: Sequence[Value]) -> tuple[list[Value], list[Op]]:
    """Follows values back through cheap ops. Gives the values at which that ends, and those ops."""
    pending = list(needed)
    captured: dict[Value, None] = {}
    recomputed: dict[Op, None] = {}
    while pending:
        value = pending.pop()
        if not (isinstance(value.owner, Op) and _is_cheap(value.owner)):
            captured[value] = None
        elif value.owner not in recomputed:
            recomputed[value.owner] = None
            pending += value.owner.operands
    return list(reversed(captured)), list(recomputed)


def _is_cheap(op: Op) -> bool:
    if isinstance(op, _CHEAP) or is_scalar_constant(op):
        return True
    on_numbers = all(isinstance(type, IntegerType | FloatType) for type in op.operand_types + op.result_types)
    return on_numbers and not op.regions and has_no_effects(op)


def _leaves_first(ops: Sequence[Op]) -> list[Op]:
    """An order in which each op follows its producers, breadth first."""
    consumers: dict[object, list[Op]] = {op: [] for op in ops}
    waiting = dict.fromkeys(ops, 0)
    for op in ops:
        for operand in op.operands:
            if operand.owner in consumers:
                consumers[operand.owner].append(op)
                waiting[op] += 1
    ordered = [op for op in ops if not waiting[op]]
    for op in ordered:  # grows on the way
        for consumer in consumers[op]:
            waiting[consumer] -= 1
            if not waiting[consumer]:
                ordered.append(consumer)
    return ordered
