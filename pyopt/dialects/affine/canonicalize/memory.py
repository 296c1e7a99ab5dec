"""Simplifies affine loads, stores and transfers."""

from pyopt.dialects import memref
from pyopt.dialects.affine.canonicalize.arithmetic import simplified
from pyopt.dialects.affine.dma import Dma
from pyopt.dialects.affine.memory import Access, Load, Prefetch, Store
from pyopt.dialects.memref.canonicalize.casts import bypass_casts
from pyopt.ir.elements import DenseAttr
from pyopt.ir.operation import Op
from pyopt.ir.symbols import find_symbol
from pyopt.ir.types import ScalarType
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization


@fold
def access_through_cast(op: Load | Store | Prefetch | Dma) -> Folded:
    return bypass_casts(op, stored=op.value if isinstance(op, Store) else None)


@fold
def load_of_constant_global(op: Load) -> Folded:
    getter = op.memref.owner
    found = find_symbol(getter, getter.symbol) if isinstance(getter, memref.GetGlobal) else None
    if not (isinstance(found, memref.Global) and found.constant and isinstance(found.initial_value, DenseAttr)):
        return None
    contents = found.initial_value
    if not isinstance(contents.type.element, ScalarType):
        return None
    if contents.is_splat:
        return contents.splat_value
    position = 0
    for subscript, extent in zip(op.map.results, contents.type.static_shape, strict=True):
        if subscript.constant is None or not 0 <= subscript.constant < extent:
            return None
        position = position * extent + subscript.constant
    return contents.at(position)


@canonicalization
def compose_subscripts(op: Access) -> Op | None:
    bound = simplified(op.subscripts)
    if bound == op.subscripts:
        return None
    composed = op.clone()
    composed.map, composed.indices = bound
    return composed
