"""The interface of ops that can be tiled, and spelled out as loops.

Such an op stands for a nest of loops, each of which starts at 0. It describes these loops, and builds
its own work on a *tile* of them, or at one *point*. The loops around either are not its concern.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Self

from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.operation import Op
from pyopt.ir.parts import parts_of
from pyopt.ir.shaped import TensorType
from pyopt.ir.tables import OpTable


class LoopRange(NamedTuple):
    upper: Value | int
    step: Value | int = 1


class Tile(NamedTuple):
    """A box of loop indices, or of the elements of a tensor or memref."""

    offsets: Sequence[Value | int]
    sizes: Sequence[Value | int]

    def cuts(self, loop: int) -> bool:
        """Whether a loop is tiled. One that is left whole has the plain offset 0."""
        return self.offsets[loop] != 0

    def take(self, builder: Builder, whole: Value) -> Value:
        """This part of a tensor, or a view of this part of a memref."""
        return parts_of(whole).take(builder, whole, *self)

    def put(self, builder: Builder, part: Value, whole: Value) -> Value:
        """The tensor `whole`, with `part` in this place."""
        return parts_of(whole).put(builder, part, whole, *self)


class FullTile(Tile):
    """A tile that says which loops it cuts, so that one may start at a plain 0. Even whole operands are sliced."""

    cut: Collection[int]

    def __new__(cls, offsets: Sequence[Value | int], sizes: Sequence[Value | int], cut: Collection[int]) -> Self:
        tile = super().__new__(cls, offsets, sizes)
        tile.cut = cut
        return tile

    def cuts(self, loop: int) -> bool:
        return loop in self.cut


class Tiled(NamedTuple):
    """The op that works on one tile, and each whole output tensor with that work done."""

    op: Op
    results: Sequence[Value]


# pyopt's own ops define `emit_tile` and `emit_point` here where that needs other dialects, which reading is spared.
tile_emitters = OpTable[Callable[..., Tiled]]("tiles")
point_emitters = OpTable[Callable[..., None]]("points")


class Tileable(DestinationStyle):
    """A base for ops that update their `outputs`: a memref in place, and a tensor by giving a new one."""

    # What each such op defines.

    @property
    def outputs(self) -> tuple[Value, ...]:
        """Usually a field, and then the last one among the operands."""
        raise NotImplementedError

    @property
    def iterator_types(self) -> tuple[str, ...]:
        """For each loop, outermost first, "parallel" or "reduction"."""
        raise NotImplementedError

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        raise NotImplementedError

    def emit_tile(self, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
        """Builds the work of one tile. `outputs` are the op's own, as the earlier tiles left them."""
        if not (emit := tile_emitters.find(self)):
            raise NotImplementedError
        return emit(self, builder, tile, outputs)

    def emit_point(self, builder: Builder, indices: Sequence[Value]) -> None:
        """Builds the loads, arithmetic and stores of one trip. The operands are memrefs."""
        if not (emit := point_emitters.find(self)):
            raise self.error("has no scalar implementation, so it can't become loops")
        emit(self, builder, indices)

    # What it may refine.

    def check_tile_size(self, loop: int, size: int | None) -> None:
        """Raises an error if cutting a loop would change the result. `None` is a size unknown until run time."""
        if self.iterator_types[loop] != "parallel":
            raise self.error(f"can't be tiled along loop #{loop}, which is a reduction; give it the size 0")

    def depends_on_order(self) -> bool:
        """Whether taking the trips of its reduction loops in another order changes more than rounding."""
        return False

    def is_independent(self, loop: int) -> bool:
        """Whether the trips of a loop may run at the same time."""
        return self.iterator_types[loop] == "parallel"

    def walked_axis(self, position: int, loop: int) -> int | None:
        """The axis of an operand along which a loop's index is the subscript, if there is one.

        With this, two ops that pass data to each other can be shown to keep it inside one workgroup.
        """
        return None

    def tile_of_result(self, builder: Builder, result: int, part: Tile) -> Tile | None:
        """The tile of the loops whose work gives just this part of a result, or `None` if no tile does.

        With this, the op can be fused into the loops of a consumer that reads its result part by part.
        """
        position = self.tied_position(result)
        loops = {self.walked_axis(position, loop): loop for loop in range(len(self.iterator_types))}
        if not all(axis in loops for axis in range(len(part.sizes))):
            return None
        sizes = [loop.upper for loop in self.loop_ranges(builder)]
        offsets: list[Value | int] = [0] * len(sizes)
        for axis, (offset, size) in enumerate(zip(*part, strict=True)):
            if (offset, size) != (0, sizes[loop := loops[axis]]):  # a plain 0 would say that the loop is whole
                offsets[loop], sizes[loop] = offset or builder.index(0), size
        return Tile(offsets, sizes)

    # What it gets.

    @property
    def destination_positions(self) -> Sequence[int]:
        return range(len(self.operands) - len(self.outputs), len(self.operands))

    @property
    def has_tensors(self) -> bool:
        return any(isinstance(type, TensorType) for type in self.operand_types)

    def on_operands(self, inputs: Sequence[Value], outputs: Sequence[Value]) -> Self:
        """A detached copy of the op that works on other operands."""
        types = [output.type for output in outputs if isinstance(output.type, TensorType)]
        regions = [region.clone() for region in self.regions]
        return self.create([*inputs, *outputs], types, self.attributes, regions, location=self.location)

    def emit_on_part(self, builder: Builder, inputs: Sequence[Value], outputs: Sequence[Value], part: Tile) -> Tiled:
        """Builds a copy of the op that updates the same `part` of each output."""
        copy = builder.add(self.on_operands(inputs, [part.take(builder, output) for output in outputs]))
        return Tiled(copy, [part.put(builder, result, outputs[result.index]) for result in copy.results])
