"""One dimension of a tensor or memref, as a stand-in for its size."""

from typing import NamedTuple

from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.parts import parts_of
from pyopt.ir.shaped import ShapedType


class Dimension(NamedTuple):
    shaped: Value
    axis: int

    @property
    def static_size(self) -> int | None:
        assert isinstance(self.shaped.type, ShapedType)
        return self.shaped.type.shape[self.axis]

    def emit_size(self, builder: Builder) -> Value | int:
        """The static size, or else a new `dim` op."""
        if self.static_size is not None:
            return self.static_size
        return parts_of(self.shaped).emit_size(builder, *self)
