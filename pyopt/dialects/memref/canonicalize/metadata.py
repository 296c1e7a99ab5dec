"""Sizes, ranks and strides that are known without asking the buffer."""

from pyopt.dialects.memref import Allocation, Dim, SubView
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import integer_of
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, folder
from pyopt.syntax.mixed import Mixed


@folder
def known_size(op: Dim) -> Folded:
    type, dim = op.source.type, integer_of(op.index)
    if not isinstance(type, MemRefType) or dim is None or not 0 <= dim < type.rank:
        return None
    size: Mixed | None = type.shape[dim]
    match op.source.owner:
        case Allocation() as allocation:
            size = allocation.mixed_sizes[dim]
        case SubView() as view:
            size = view.part_sizes[dim]
    return IntegerAttr(size, index) if isinstance(size, int) else size
