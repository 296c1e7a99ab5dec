"""The layouts of views."""

from pyopt.editions import current_edition
from pyopt.editions.history import STRIDED_LAYOUTS
from pyopt.ir.constraints import RankedMemRef
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.shaped import MemRefType, Shape, compatible_shapes

StridedMemRef = RankedMemRef.where("strided memref", lambda type: type.strided is not None)


def strides_of(type: MemRefType) -> StridedLayout:
    assert type.strided, f"{type} is not strided"
    return type.strided


def has_identity_layout(type: MemRefType) -> bool:
    """`strided<[1]>` is the identity map too."""
    return type.layout in (None, StridedLayout((1,)))


def strided_view(source: MemRefType, shape: Shape, layout: StridedLayout) -> MemRefType:
    """A type for a view of `source`, with the layout spelled as the current edition does."""
    return source.replace(shape=shape, layout=layout if current_edition().has(STRIDED_LAYOUTS) else layout.as_map())


def compatible_layouts(first: StridedLayout, second: StridedLayout) -> bool:
    """Whether both could be the same at run time."""
    return compatible_shapes((first.offset, *first.strides), (second.offset, *second.strides))
