"""Ops that give another view of the same memory."""

from pyopt.dialects.memref.subview import compatible_layouts
from pyopt.ir.constraints import AnyMemRef
from pyopt.ir.fields import operand, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType, compatible_shapes
from pyopt.ir.traits import Pure
from pyopt.syntax.result_names import named

AnyMemRefType = MemRefType | UnrankedMemRefType


def can_cast(source: AnyMemRefType, target: AnyMemRefType) -> bool:
    if (source.element, source.space) != (target.element, target.space):
        return False
    if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
        return isinstance(source, MemRefType) or isinstance(target, MemRefType)
    if not compatible_shapes(source.shape, target.shape):
        return False
    if source.layout is target.layout:
        return True
    return bool(source.strided and target.strided and compatible_layouts(source.strided, target.strided))


class Cast(Op, name="memref.cast", traits=(Pure,)):
    """Forgets or asserts the rank, sizes, strides or offset of a buffer."""

    source = operand(AnyMemRef)
    result = result(AnyMemRef)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
    result_names = named("cast")

    def verify(self) -> None:
        if not can_cast(self.source.type, self.result.type):
            raise self.error(f"types '{self.source.type}' and '{self.result.type}' are cast incompatible")
