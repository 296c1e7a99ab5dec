"""Answers `dim` of an op's result from that op's operands."""

from pyopt.dialects import memref, scf, tensor
from pyopt.dialects._shaped.sizes import known_dim, size_of
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Rule
from pyopt.rewrite.rewriter import Rewriter


def result_dim_patterns() -> list[Rule]:
    """For one run of a driver. They remember where each size comes from, so that a chain of ops is walked once."""
    origins: dict[Dimension, Dimension] = {}

    def dim_of_result(op: tensor.Dim | memref.Dim, rewriter: Rewriter) -> Value | None:
        dimension = _asked(op)
        walked: dict[Dimension, None] = {}
        size: StaticOrDynamic | None = None
        while dimension and isinstance(maker := dimension.shaped.owner, ResultShapes) and dimension not in walked:
            walked[dimension] = None
            if (known := origins.get(dimension)) and _exists(known.shaped):
                dimension, size = known, None
                continue
            previous = op.prev
            size = maker.reify_result_shape(rewriter, dimension.shaped.index)[dimension.axis]
            dimension = _asked(size.owner) if isinstance(size, Value) and _is_between(size, previous, op) else None
        if not walked:
            return None
        origin = dimension or next(reversed(walked))
        origins.update((each, origin) for each in walked if each != origin)
        return rewriter.index(size_of(rewriter, *origin) if size is None else size)

    return [dim_of_result, dim_of_shared_tensor]


def _asked(op: Op | Block) -> Dimension | None:
    axis = known_dim(op.source, op.index) if isinstance(op, tensor.Dim | memref.Dim) else None
    return None if axis is None or isinstance(op, Block) else Dimension(op.operands[0], axis)


def _exists(value: Value) -> bool:
    op = value.owner.parent_op if isinstance(value.owner, Block) else value.owner
    return op is not None and op.parent is not None


def _is_between(value: Value, after: Op | None, before: Op) -> bool:
    op = before.prev
    while op and op is not after and op is not value.owner:
        op = op.prev
    return op is not after


def dim_of_shared_tensor(op: tensor.Dim) -> Op | None:
    """The threads of a parallel loop write into their shared tensors, which so keep their sizes."""
    loop = op.source.owner.parent_op if isinstance(op.source.owner, Block) else None
    if not isinstance(loop, scf.Forall):
        return None
    return tensor.Dim(loop.inits[op.source.index - loop.rank], op.index)
