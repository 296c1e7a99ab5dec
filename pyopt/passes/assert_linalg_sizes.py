"""Checks at run time that the dynamic sizes of each structured op fit together, as the verifier does for static ones.

    linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)

gets in front of it

    %0 = memref.dim %a, %c0 : memref<?xf32>
    %1 = memref.dim %b, %c0 : memref<?xf32>
    %2 = arith.cmpi eq, %1, %0 : index
    cf.assert %2, "dimension 0 of operand #1 of 'linalg.copy' doesn't fit the other operands"

A subscript such as that of a convolution is checked at the last point of the loops. Sizes that are known to be equal
are not compared.
"""

from functools import reduce

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, cf, linalg
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="AssertLinalgSizes", parallel=True)
def assert_linalg_sizes(root: Op) -> None:
    bounds = Bounds()
    for op in root.walk(linalg.Structured):
        if any(None in linalg.shape_of(operand) for operand in op.operands):
            _assert_sizes(op, Rewriter(op), bounds)


def _assert_sizes(op: linalg.Structured, rewriter: Rewriter, bounds: Bounds) -> None:
    loops = op.loop_dimensions()
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        for axis, subscript in enumerate(map.results):
            size, fits = Dimension(operand, axis), None
            if not isinstance(subscript, AffineDim):
                fits = None if op.padding_value(position) else _reaches(op, subscript, size, rewriter)
            elif bounds.origin(size) != bounds.origin(trips := loops[subscript.position]):
                fits = rewriter.value(arith.CmpI(_value(size, rewriter), _value(trips, rewriter), predicate="eq"))
            if fits:
                culprit = f"dimension {axis} of operand #{position} of '{op.written_name}'"
                rewriter.add(cf.Assert(fits, msg=f"{culprit} doesn't fit the other operands"))


def _value(size: Dimension, rewriter: Rewriter) -> Value:
    return rewriter.index(size.emit_size(rewriter))


def _reaches(op: linalg.Structured, subscript: AffineExpr, size: Dimension, rewriter: Rewriter) -> Value:
    """Whether the last point of the loops lies inside, or there is none."""
    emit, trips = rewriter.value, list(map(rewriter.index, op.emit_loop_bounds(rewriter)))
    zero, one = rewriter.constant(0), rewriter.constant(1)
    last = [emit(arith.SubI(count, one)) for count in trips]
    place = emit(affine.Apply(last, map=AffineMap(len(last), 0, (subscript,))))
    excuses = [emit(arith.CmpI(count, zero, predicate="eq")) for count in trips]
    is_inside = emit(arith.CmpI(place, _value(size, rewriter), predicate="ult"))
    return reduce(lambda *pair: emit(arith.OrI(*pair)), excuses, is_inside)
