"""Ops that bring parts of tensors together, or spread them out."""

from collections.abc import Sequence
from functools import reduce

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import compute, merge_shapes, size_of
from pyopt.ir.affine_expr import as_expr
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import IntegerOrIndex, RankedTensor
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.layouts import add_extents
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.ir.traits import NoEffects
from pyopt.syntax.attributes.constraints import I64ArrayKind, I64Kind, UnitKind


class Concat(ResultShapes, name="tensor.concat", traits=(NoEffects,)):
    """Joins tensors along one dimension."""

    dim = attribute(I64Kind)
    inputs = variadic_operand(RankedTensor)
    result: Value[TensorType] = result(RankedTensor)
    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"
    result_names = named("concat")

    @property
    def joined_shape(self) -> Shape:
        """As much of the result's shape as the inputs' types tell."""
        columns = list(zip(*[input.type.shape for input in self.inputs], strict=True))
        shape = [next((size for size in column if size is not None), None) for column in columns]
        shape[self.dim] = reduce(add_extents, columns[self.dim])
        return tuple(shape)

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        shape = merge_shapes(self.result.type.shape, self.joined_shape)
        sizes: list[StaticOrDynamic] = [
            size_of(builder, self.inputs[0], dim) if size is None and dim != self.dim else size or 0
            for dim, size in enumerate(shape)
        ]
        if shape[self.dim] is None:
            parts = [size_of(builder, input, self.dim) for input in self.inputs]
            sizes[self.dim] = compute(builder, sum(affine_dims(len(parts)), as_expr(0)), parts)
        return sizes

    def verify(self) -> None:
        result = self.result.type
        if not self.inputs:
            raise self.error("requires at least one input")
        if any((input.type.rank, input.type.element) != (result.rank, result.element) for input in self.inputs):
            raise self.error("inputs and result must have the same rank and element type")
        if not 0 <= self.dim < result.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        joined = self.joined_shape
        across = (*joined[: self.dim], None, *joined[self.dim + 1 :])
        if not all(compatible_shapes(input.type.shape, across) for input in self.inputs):
            raise self.error("static concatenation size mismatch along a non-concatenated dimension")
        if not compatible_shapes(result.shape, joined):
            raise self.error(f"result type '{result}' does not match inferred shape '{result.replace(shape=joined)}'")

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)


def _check_parts(op: Op, whole: TensorType, indices: TensorType, dims: Sequence[int], parts: TensorType) -> None:
    """Checks that `parts` has a slice of `whole` for each coordinate in `indices`."""
    if not dims or list(dims) != sorted(set(dims)) or dims[0] < 0 or dims[-1] >= whole.rank:
        raise op.error(f"expected one or more dimensions of '{whole}' in increasing order")
    if indices.shape[-1:] != (len(dims),):
        raise op.error(f"expected the last size of the indices to be {len(dims)}, the number of listed dimensions")
    full = tuple(1 if dim in dims else size for dim, size in enumerate(whole.shape))
    reduced = tuple(size for dim, size in enumerate(whole.shape) if dim not in dims)
    expected = [whole.replace(shape=indices.shape[:-1] + shape) for shape in (full, reduced)]
    if parts not in expected:
        raise op.error(f"expected '{expected[0]}' or its rank-reduced variant '{expected[1]}', but got '{parts}'")


class Gather(Op, name="tensor.gather", traits=(NoEffects,)):
    """Gives the slices of a tensor at a list of coordinates in some of its dimensions."""

    source = operand(RankedTensor)
    indices = operand(RankedTensor.of(IntegerOrIndex))
    gather_dims = attribute(I64ArrayKind)
    unique = optional_attribute(UnitKind, default=False)
    result: Value[TensorType] = result(RankedTensor)
    syntax = """$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)?
                attr-dict `:` functional-type(operands, results)"""
    result_names = named("gather")

    def verify(self) -> None:
        _check_parts(self, self.source.type, self.indices.type, self.gather_dims, self.result.type)


class Scatter(DestinationStyle, name="tensor.scatter", traits=(NoEffects,)):
    """Gives a copy of a tensor with the slices at a list of distinct coordinates replaced."""

    source = operand(RankedTensor)
    dest = operand(RankedTensor)
    indices = operand(RankedTensor.of(IntegerOrIndex))
    scatter_dims = attribute(I64ArrayKind)
    unique = optional_attribute(UnitKind, default=False)
    result = result(RankedTensor)
    syntax = """$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)?
                attr-dict `:` functional-type(operands, results)"""
    result_names = named("scatter")

    def verify(self) -> None:
        _check_parts(self, self.dest.type, self.indices.type, self.scatter_dims, self.source.type)
        if not self.unique:
            raise self.error("requires 'unique' attribute to be set")

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)
