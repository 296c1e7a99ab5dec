"""Ops that group the same elements into other dimensions."""

import math

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.reshape_ops import Collapse, Expand
from pyopt.dialects._shaped.sizes import compute, expanded_sizes, size_of
from pyopt.ir.affine_expr import as_expr
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import AnyTensor, Index, IntegerOrIndex, RankedTensor
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import NoEffects, Pure


class ExpandShape(Expand, ResultShapes, name="tensor.expand_shape", traits=(NoEffects,)):
    """Splits each dimension into a group of dimensions."""

    source = operand(RankedTensor)
    output_shape = variadic_operand(Index)
    result = result(RankedTensor)
    result_names = named("expanded")

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return expanded_sizes(builder, self)

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)


class CollapseShape(Collapse, ResultShapes, name="tensor.collapse_shape", traits=(Pure,)):
    """Merges groups of neighbouring dimensions into one dimension each."""

    source = operand(RankedTensor)
    result = result(RankedTensor)
    result_names = named("collapsed")

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        sizes = []
        for group in self.reassociation:
            factors = [size_of(builder, self.source, dim) for dim in group]
            sizes.append(compute(builder, math.prod(affine_symbols(len(group)), start=as_expr(1)), factors))
        return sizes


class Reshape(Op, name="tensor.reshape", traits=(NoEffects,)):
    """Gives the same elements in a shape that another tensor holds."""

    source = operand(AnyTensor)
    shape = operand(RankedTensor.of(IntegerOrIndex).where("1-D tensor of integers", lambda type: type.rank == 1))
    result = result(AnyTensor)
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
    result_names = named("reshape")

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.scalar is not result.scalar:
            raise self.error("element types of source and destination tensor types should be the same")
        counts = {type.element_count for type in (source, result) if isinstance(type, TensorType) and type.is_static}
        if len(counts) > 1:
            raise self.error("source and destination tensor should have the same number of elements")
        if isinstance(result, TensorType) and self.shape.type.shape != (result.rank,):
            raise self.error(f"expected a shape operand of static length {result.rank}, the rank of the result")
