"""Sorting several tensors or memrefs together."""

from collections.abc import Sequence

from pyopt.dialects import arith, memref, scf
from pyopt.dialects.linalg.structured import element_type_of, shape_of
from pyopt.dialects.linalg_ext.base import ExtOp, emit_call, emit_extent, ranges_over
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.fields import optional_attribute, region
from pyopt.ir.graph import Value
from pyopt.ir.tiling import LoopRange, Tile, Tiled
from pyopt.ir.types import i1, i64
from pyopt.syntax.attributes.constraints import IntegerKind
from pyopt.syntax.reading.reader import Reader

_AxisKind = IntegerKind(i64)


class Sort(ExtOp, name="linalg_ext.sort"):
    """Puts all outputs in one order along a dimension."""

    dimension = optional_attribute(_AxisKind)
    body = region("one")  # takes a left and a right element of each output, and yields true if they may stay so

    @property
    def axis(self) -> int:
        return self.dimension or 0

    def verify(self) -> None:
        super().verify()
        if self.inputs:
            raise self.error("does not expect to take any inputs")
        if not self.outputs:
            raise self.error("expected at least one `outs` operand")
        types, shape = self.body.entry.argument_types, shape_of(self.outputs[0])
        if len(types) != 2 * len(self.outputs):
            raise self.error(f"region block should have {2 * len(self.outputs)} arguments")
        if len(shape) > 1 and self.dimension is None:
            raise self.error("dimension must be specified if rank > 1")
        if self.axis not in range(len(shape)):
            raise self.error(f"dimension must be within (0, {len(shape)}]")
        for position, output in enumerate(self.outputs):
            if len(shape_of(output)) != len(shape):
                raise self.error(f"expected operand {position} to be rank {len(shape)}, same as other operands")
            if shape_of(output) != shape:
                raise self.error(f"expected operand {position} to have same shape as other operands")
            for at in (2 * position, 2 * position + 1):
                if types[at] is not (element := element_type_of(output)):
                    raise self.error(f"region block argument #{at} should be of type '{element}' but got '{types[at]}'")

    def verify_regions(self) -> None:
        yielded = self.checked_yield().operand_types
        if len(yielded) != 1:
            raise self.error("should yield exactly one operand")
        if yielded[0] is not i1:
            raise self.error("should yield i1 type")

    @classmethod
    def read_head(cls, reader: Reader) -> dict[str, Attribute]:
        if not reader.accept("dimension"):
            return {}
        reader.expect("(")
        dimension = _AxisKind.read(reader)
        reader.expect(")")
        return {"dimension": dimension}

    def write_head(self) -> str:
        return "" if self.dimension is None else f" dimension({self.dimension})"

    # Tiling. The loops run over the outputs.

    @property
    def iterator_types(self) -> tuple[str, ...]:
        rank = len(shape_of(self.outputs[0]))
        return tuple("reduction" if axis == self.axis else "parallel" for axis in range(rank))

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return ranges_over(builder, self.outputs[0])

    def walked_axis(self, position: int, loop: int) -> int | None:
        return None if loop == self.axis else loop

    def emit_tile(self, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
        return self.emit_on_part(builder, [], outputs, tile)

    def emit_point(self, builder: Builder, indices: Sequence[Value]) -> None:
        """One pass of a bubble sort. The sorted dimension's own loop only counts the passes."""
        zero, one = builder.constant(0), builder.constant(1)
        last = builder.value(arith.SubI(emit_extent(builder, self.outputs[0], self.axis), one))
        sweep = builder.add(scf.For.build(zero, last, one))

        def neighbours() -> list[list[Value]]:
            places = sweep.induction_variable, builder.value(arith.AddI(sweep.induction_variable, one))
            return [[*indices[: self.axis], place, *indices[self.axis + 1 :]] for place in places]

        with builder.at(sweep.body.entry, sweep.terminator):
            places = neighbours()
            pairs = [[builder.value(memref.Load(output, place)) for place in places] for output in self.outputs]
            in_order = emit_call(builder, self.body, [element for pair in pairs for element in pair])
            swap = builder.add(scf.If.build(in_order, with_else=True)).otherwise.entry
        with builder.at(swap, swap.terminator):
            left_place, right_place = neighbours()
            for output, (left, right) in zip(self.outputs, pairs, strict=True):
                builder.add(memref.Store(right, output, left_place))
                builder.add(memref.Store(left, output, right_place))
