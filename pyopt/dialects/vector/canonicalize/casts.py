"""Folds of the casts."""

from pyopt.dialects.vector import BitCast, Broadcast, ShapeCast
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.rewrite.folding import Folded, folder


@folder
def cast_to_own_type(op: ShapeCast | BitCast | Broadcast) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@folder
def cast_of_cast(op: ShapeCast | BitCast) -> Folded:
    inner = op.source.owner
    if not isinstance(inner, ShapeCast | BitCast) or type(inner) is not type(op):
        return None
    op.source = inner.source
    return op.source if op.source.type is op.result.type else op


@folder
def shape_cast_of_constant(op: ShapeCast) -> Attribute | None:
    constant = constant_of(op.source)
    return DenseAttr(op.result.type, constant.raw) if isinstance(constant, DenseAttr) else None
