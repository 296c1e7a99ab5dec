"""Maps an op that is a whole dispatch to global invocation ids."""

import math
from collections.abc import Sequence

from pyopt.dialects import linalg, scf
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_expr import AffineConstant, AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.transforms.linalg_loops import lower_to_loops
from pyopt.transforms.mapping import distribution, launch
from pyopt.transforms.mapping.parameters import in_parameters

_INVOCATIONS = 32  # in a workgroup


def map_to_grid(function: FunctionLike, op: linalg.Structured, from_workload: bool) -> None:
    static_ranges = [size for size in op.static_loop_ranges if size is not None]
    if launch.in_executable(function) and not from_workload and len(static_ranges) < len(op.iterator_types):
        raise op.error("failed to find static loop bounds; the option linalg-on-tensors takes dynamic ones")
    outermost = next(iter(lower_to_loops(op, parallel=True)), None)
    loop = outermost if isinstance(outermost, scf.Parallel) else None
    size = _INVOCATIONS if loop else 1
    if launch.in_executable(function):
        _count_in_entry_point(function, None if from_workload else static_ranges[: len(loop.step) if loop else 0], size)
    else:
        _count_on_function(function, loop, size)
    launch.set_workgroup_size(function, (size, 1, 1))
    if loop:
        flat = distribution.collapse(loop)
        distribution.distribute_one_each(flat, distribution.processors_for(flat, distribution.global_invocations))


def _workgroups_for(extents: Sequence[AffineExpr], size: int) -> AffineExpr:
    return math.prod(extents, start=AffineConstant(1)).ceildiv(size)


def _count_in_entry_point(function: FunctionLike, extents: Sequence[int] | None, size: int) -> None:
    def count(builder: Builder, workload: Sequence[Value]) -> list[Value]:
        operands: Sequence[StaticOrDynamic] = workload if extents is None else extents
        formula = AffineMap.of(0, len(operands), [_workgroups_for(affine_symbols(len(operands)), size)])
        one = builder.constant(1)
        return [builder.index(apply(builder, formula, operands, compose=False)), one, one]

    launch.define_count_region(function, count)


def _count_on_function(function: FunctionLike, loop: scf.Parallel | None, size: int) -> None:
    extents = [in_parameters(upper, function) for upper in (loop.upper if loop else ())]
    if loop and None in extents:
        raise function.error("has no workgroup count: the sizes of its linalg op don't follow from its arguments")
    launch.set_workgroup_count(function, [_workgroups_for(list(filter(None, extents)), size)])
