"""Updating the places that a list of indices names."""

from collections.abc import Sequence

from pyopt.dialects import arith, memref
from pyopt.dialects.linalg.structured import element_type_of, shape_of
from pyopt.dialects.linalg_ext.base import ExtOp, emit_call, ranges_over
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.fields import region
from pyopt.ir.graph import Value
from pyopt.ir.tiling import LoopRange, Tile, Tiled
from pyopt.ir.types import FloatType, IntegerType, i32, index


class Scatter(ExtOp, name="linalg_ext.scatter"):
    """Combines each row of `updates` into the part of `original` that the same row of `indices` names."""

    body = region("one")  # takes an update and the current element, and yields the new element

    @property
    def updates(self) -> Value:
        return self.inputs[0]

    @property
    def indices(self) -> Value:
        return self.inputs[1]

    @property
    def original(self) -> Value:
        return self.outputs[0]

    @property
    def depth(self) -> int:
        """How many leading dimensions of `original` a row of `indices` fixes."""
        return shape_of(self.indices)[1] or 0

    def verify(self) -> None:
        super().verify()
        if len(self.inputs) != 2:
            raise self.error("expected two input operands")
        if len(self.outputs) != 1:
            raise self.error("expected one output operand")
        self._check_shapes()
        self._check_arguments()

    def _check_shapes(self) -> None:
        updates, indices, original = map(shape_of, self.operands)
        if len(indices) != 2 or element_type_of(self.indices) is not i32:
            raise self.error("expected indices to be of rank 2 of i32 element type")
        if indices[1] is None:
            raise self.error("expected index depth is static")
        if not updates:
            raise self.error("expected update value to be at least rank 1")
        if indices[0] != updates[0]:
            raise self.error("mismatch in shape of indices and update value at dim#0")
        if len(original) != self.depth + len(updates) - 1:
            raise self.error("mismatch in rank of update value, index depth and original value")
        for axis, size in enumerate(updates[1:], 1):
            if size != original[target := self.depth + axis - 1]:
                raise self.error(f"mismatch in shape of update value dim#{axis} and original value at dim#{target}")

    def _check_arguments(self) -> None:
        types = self.body.entry.argument_types
        if len(types) != 2:
            raise self.error("expected region to have two arguments")
        if not all(isinstance(type, IntegerType | FloatType) for type in types):
            raise self.error("expected region to have scalar argument of integer or float types")
        for position, (name, operand) in enumerate([("update", self.updates), ("original", self.original)]):
            if types[position] is not (element := element_type_of(operand)):
                raise self.error(
                    f"mismatch in argument {position} of region '{types[position]}' "
                    f"and element type of {name} value '{element}'"
                )
        if types[0] is not types[1]:
            raise self.error(f"mismatch in region argument types '{types[0]}' and '{types[1]}'")

    def verify_regions(self) -> None:
        terminator, element = self.checked_yield(), element_type_of(self.original)
        if len(terminator.operands) != 1:
            raise terminator.error("expected region to yield a single value")
        if (yielded := terminator.operands[0].type) is not element:
            raise terminator.error(
                f"mismatch in type of yielded value '{yielded}' and argument of the region '{element}'"
            )

    # Tiling. The loops run over `updates`.

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * len(shape_of(self.updates))

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return ranges_over(builder, self.updates)

    def is_independent(self, loop: int) -> bool:
        """Two rows may name the same place."""
        return loop > 0

    def walked_axis(self, position: int, loop: int) -> int | None:
        """The first loop walks the rows of `updates` and `indices`; the others walk `updates` and `original`."""
        axes = (0, 0, None) if loop == 0 else (loop, None, self.depth + loop - 1)
        return axes[position]

    def emit_tile(self, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
        updates = tile.take(builder, self.updates)
        indices = Tile([tile.offsets[0], 0], [tile.sizes[0], self.depth]).take(builder, self.indices)
        indexed = [Dimension(self.original, axis).emit_size(builder) for axis in range(self.depth)]
        reachable = Tile([*[0] * self.depth, *tile.offsets[1:]], [*indexed, *tile.sizes[1:]])
        return self.emit_on_part(builder, [updates, indices], outputs, reachable)

    def emit_point(self, builder: Builder, indices: Sequence[Value]) -> None:
        update = builder.value(memref.Load(self.updates, indices))
        row, *rest = indices
        place = []
        for column in range(self.depth):
            subscript = builder.value(memref.Load(self.indices, [row, builder.constant(column)]))
            place.append(builder.value(arith.IndexCast(subscript, result=index)))
        current = builder.value(memref.Load(self.original, place + rest))
        builder.add(memref.Store(emit_call(builder, self.body, [update, current]), self.original, place + rest))
