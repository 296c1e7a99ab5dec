"""Spells out a tileable op on memrefs as loops around its scalar implementation."""

from itertools import groupby

from pyopt.dialects import affine, linalg, memref, scf, tensor
from pyopt.dialects.linalg.subscripts import is_linear, slopes
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.patterns import CANONICALIZATIONS, Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter


def lower_all_to_loops(root: Op, parallel: bool) -> None:
    """Lowers the structured ops on memrefs inside `root`, and simplifies the bounds and subscripts."""

    @pattern
    def lower(op: linalg.Structured, rewriter: Rewriter) -> Outcome:
        if not op.is_on_memrefs:
            return Refusal("it doesn't work on memrefs")
        lower_to_loops(op, parallel, rewriter)
        return True

    cleanups = [rule for kind in (memref.Dim, tensor.Dim, affine.Apply) for rule in CANONICALIZATIONS.for_op(kind)]
    apply_greedily(root, [lower, *cleanups])


def lower_to_loops(op: Tileable, parallel: bool, rewriter: Rewriter | None = None) -> list[Op]:
    """Replaces `op` by a nest of loops, and gives these, outermost first.

    With `parallel`, each run of adjacent independent loops becomes one `scf.parallel`. All bounds are
    computed ahead of the nest, so that nothing stands between two loop headers.
    """
    if op.has_tensors:
        raise op.error("works on tensors, and only ops on memrefs can become loops")
    builder = rewriter or Rewriter()
    builder.start_at(op)
    ranges = [tuple(map(builder.index, (0, upper, step))) for upper, step in op.loop_ranges(builder)]
    loops: list[Op] = []
    indices: dict[int, Value] = {}
    for run_is_parallel, run in _runs(op, parallel):
        lower, upper, step = zip(*[ranges[loop] for loop in run], strict=True)
        loop = scf.Parallel.build(lower, upper, step) if run_is_parallel else scf.For.build(*lower, *upper, *step)
        loops.append(builder.add(loop))
        indices.update(zip(run, loop.body.arguments, strict=True))
        builder.move_to(loop.body.entry, loop.body.entry.terminator)
    op.emit_point(builder, [indices[loop] for loop in sorted(indices)])
    builder.erase(op)
    return loops


def outer_parallel_loops(op: Tileable) -> list[int]:
    """The loops that form the outermost loop op, if `lower_to_loops` can make that an `scf.parallel`."""
    match _runs(op, parallel=True):
        case [(True, loops), *_]:
            return loops
    return []


def writes_apart(op: Tileable, loop: int) -> bool:
    """Whether different trips of a loop write different elements. A loop may be called parallel though they don't."""
    if not isinstance(op, linalg.Structured):
        return op.is_independent(loop)
    written = op.indexing_maps[len(op.inputs) :]
    return op.is_independent(loop) and all(_tells(map, loop) for map in written)


def _tells(map: AffineMap, loop: int) -> bool:
    """Whether the index of the loop can be told from one of the subscripts, as with `7 - 2 * i`."""
    for subscript in filter(is_linear, map.results):
        if [moving for moving, slope in enumerate(slopes(subscript, map.dims)) if slope] == [loop]:
            return True
    return False


def _runs(op: Tileable, parallel: bool) -> list[tuple[bool, list[int]]]:
    """For each loop op to come, whether it is parallel, and the loops of `op` that it stands for."""
    order = list(range(len(op.iterator_types)))
    if parallel and not isinstance(op, linalg.Structured):  # which keeps its order, as in mlir-opt
        order.sort(key=op.is_independent, reverse=True)
    runs = []
    for independent, group in groupby(order, op.is_independent):
        run = list(group)
        runs += [(True, run)] if parallel and independent else [(False, [loop]) for loop in run]
    return runs
