"""Which ops are tiled, along which loops, and which producers they absorb."""

from typing import TypeGuard

from pyopt.dialects import flow, linalg, linalg_ext, tensor
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable

Selection = tensor.ExtractSlice | tensor.ExpandShape | tensor.CollapseShape  # of elements, with no arithmetic


def is_root(op: Op) -> TypeGuard[Tileable]:
    """An op with effects is none, since tiles would have them in another order."""
    if isinstance(op, linalg.Structured):
        return (isinstance(op, linalg.Implied) or _has_plain_subscripts(op)) and has_no_effects(op)
    return isinstance(op, linalg_ext.ExtOp) and has_no_effects(op)


def _has_plain_subscripts(op: linalg.Structured) -> bool:
    return all(map.positions is not None for map in op.indexing_maps)


def partitioned_loops(root: Tileable) -> list[int]:
    """The loops that workgroups share, outermost first."""
    loops = [loop for loop, kind in enumerate(root.iterator_types) if kind == "parallel"]
    if isinstance(root, linalg_ext.Fft) and not root.coefficients:
        loops.pop()
    if isinstance(root, linalg.Structured):
        # If an output lacks a loop, all tiles along that loop write the same elements.
        written = root.indexing_maps[len(root.inputs) :]
        loops = [loop for loop in loops if all(AffineDim(loop) in map.results for map in written)]
    return loops[-flow.GRID_RANK :]


def fusable_producer(op: Op, output: Value) -> linalg.Structured | None:
    """The elementwise op that initializes an output of `op`, if each tile can run its own part of that."""
    producer = output.owner
    if not (isinstance(op, linalg.Structured) and is_root(op) and isinstance(producer, linalg.Structured)):
        return None
    is_elementwise = set(producer.iterator_types) <= {"parallel"} and producer.indexing_maps[-1].is_permutation
    is_simple = len(producer.outputs) == 1 and producer.is_on_tensors and _has_plain_subscripts(producer)
    return producer if is_elementwise and is_simple and has_no_effects(producer) else None
