"""Sizes, ranks and strides that are known without asking the buffer."""

from pyopt.dialects.tensor import Dim, Empty, ExtractSlice
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import integer_of
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, folder
from pyopt.syntax.mixed import Mixed


@folder
def known_size(op: Dim) -> Folded:
    type, dim = op.source.type, integer_of(op.index)
    if not isinstance(type, TensorType) or dim is None or not 0 <= dim < type.rank:
        return None
    size: Mixed | None = type.shape[dim]
    match op.source.owner:
        case Empty() as allocation:
            size = allocation.mixed_sizes[dim]
        case ExtractSlice() as view:
            size = view.part_sizes[dim]
    return IntegerAttr(size, index) if isinstance(size, int) else size
