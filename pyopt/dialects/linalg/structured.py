"""What all structured ops share.

A structured op is a nest of loops. One *indexing map* for each operand takes the loops' indices to an
element of that operand, and the *payload* computes new output elements from those. The loops' bounds
follow from the operands' shapes.
"""

from collections.abc import Iterable, Sequence
from typing import Self

from pyopt.dialects.linalg.accumulation import depends_on_order
from pyopt.dialects.linalg.subscripts import is_linear, loops_in, slopes
from pyopt.editions import Change, current_edition
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import AnyShaped, RankedTensor
from pyopt.ir.constraints import Index as IndexTyped
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, result, variadic_operand, variadic_result
from pyopt.ir.graph import Region, Value
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape, TensorType, UnrankedType
from pyopt.ir.tiling import LoopRange, Tileable
from pyopt.ir.traits import DependsOnParent, Pure, RecursiveEffects, Terminator
from pyopt.ir.types import Type, i64
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import IntegerKind, ListKind, MapKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

UNMIXED_OPERANDS = Change("2024-01-23", "a structured op takes tensors or memrefs, not both")

MapsKind = ListKind(MapKind)


def is_array(value: Value) -> bool:
    return isinstance(value.type, TensorType | MemRefType)


def shape_of(value: Value) -> Shape:
    """Structured ops treat a vector as one element, so it has the shape of a scalar."""
    return value.type.shape if isinstance(value.type, TensorType | MemRefType) else ()


def element_type_of(value: Value) -> Type:
    return value.type.element if isinstance(value.type, TensorType | MemRefType) else value.type


def tensor_types(values: Iterable[Value]) -> list[Type]:
    """The result types of an op that has these outputs."""
    return [value.type for value in values if isinstance(value.type, TensorType)]


def emit_shape(builder: Builder, shaped: Value) -> list[Value | int]:
    return [Dimension(shaped, axis).emit_size(builder) for axis in range(len(shape_of(shaped)))]


def check_results(op: Op, outputs: Sequence[Value]) -> None:
    """Each tensor among the outputs has a result of its own type."""
    expected = tensor_types(outputs)
    if len(expected) != len(op.results):
        raise op.error(f"has {plural(len(op.results), 'result')}, but {plural(len(expected), 'output tensor')}")
    for output, type in zip(expected, op.result_types, strict=True):
        if output is not type:
            raise op.error(f"expected the result type '{type}' to match the type of its output, '{output}'")


class Structured(Tileable, InliningHost, ResultShapes, traits=(RecursiveEffects,)):
    """Outputs that are memrefs are updated in place. For each that is a tensor, the op has a result."""

    inputs = variadic_operand()
    outputs = variadic_operand(AnyShaped)
    result_tensors = variadic_result(RankedTensor)
    body: Region

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        raise NotImplementedError

    @property
    def iterator_types(self) -> tuple[str, ...]:
        """For each loop, "parallel" or "reduction"; older text also has "window"."""
        maps = self.indexing_maps
        written = maps[-1].results
        return tuple("parallel" if AffineDim(loop) in written else "reduction" for loop in range(maps[-1].dims))

    @property
    def loop_count(self) -> int:
        return len(self.iterator_types)

    @property
    def is_on_tensors(self) -> bool:
        return bool(tensor_types(self.operands)) and not self._has_memrefs

    @property
    def is_on_memrefs(self) -> bool:
        return self._has_memrefs and not tensor_types(self.operands)

    @property
    def _has_memrefs(self) -> bool:
        return any(isinstance(operand.type, MemRefType) for operand in self.operands)

    def payload(self) -> Region:
        """The region to copy when the op is spelled out."""
        return self.body

    @property
    def element_arguments(self) -> Sequence[Value]:
        """The payload's argument for each operand."""
        return self.body.arguments

    def padding_value(self, position: int) -> Attribute | None:
        """What an operand reads as outside its bounds, if the op may go there."""
        return None

    # Loop bounds.

    def loop_dimensions(self) -> dict[int, Dimension]:
        """By loop, the first operand dimension that it alone indexes. They come in the operands' order."""
        found: dict[int, Dimension] = {}
        for operand, map in zip(self.operands, self.indexing_maps, strict=True):
            for axis, subscript in enumerate(map.results):
                if isinstance(subscript, AffineDim):
                    found.setdefault(subscript.position, Dimension(operand, axis))
        return found

    @property
    def static_loop_ranges(self) -> Shape:
        return tuple(dimension.static_size for _, dimension in sorted(self.loop_dimensions().items()))

    def emit_loop_bounds(self, builder: Builder) -> list[Value | int]:
        """Each loop's trip count, outermost first."""
        bounds = {loop: dimension.emit_size(builder) for loop, dimension in self.loop_dimensions().items()}
        return [bounds[loop] for loop in sorted(bounds)]

    def reify_result_shape(self, builder: Builder, index: int) -> list[Value | int]:
        """The sizes of a result, taken from inputs where they can be, so that the output may lose its users."""
        outputs = enumerate(self.outputs, start=len(self.inputs))
        position = [at for at, output in outputs if isinstance(output.type, TensorType)][index]
        loops = self.loop_dimensions()
        sizes = []
        for axis, subscript in enumerate(self.indexing_maps[position].results):
            dimension = Dimension(self.operands[position], axis)
            if dimension.static_size is None and isinstance(subscript, AffineDim):
                dimension = loops[subscript.position]
            sizes.append(dimension.emit_size(builder))
        return sizes

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        effects: list[tuple[Effect, Value | None]] = []
        for operand, element in zip(self.operands, self.element_arguments, strict=True):
            if isinstance(operand.type, MemRefType) and element.users:
                effects.append(("read", operand))
        return effects + [("write", output) for output in self.outputs if isinstance(output.type, MemRefType)]

    # Tiling. The modules `tiles` and `points` build the ops.

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return [LoopRange(bound) for bound in self.emit_loop_bounds(builder)]

    def walked_axis(self, position: int, loop: int) -> int | None:
        subscripts = self.indexing_maps[position].results
        return subscripts.index(AffineDim(loop)) if AffineDim(loop) in subscripts else None

    def check_tile_size(self, loop: int, size: int | None) -> None:
        """A reduction may be tiled too, since each tile goes on from the output that the last one left."""
        for position, map in enumerate(self.indexing_maps):
            for subscript in map.results:
                if subscript is AffineDim(loop) or loop not in loops_in(subscript):
                    continue
                problem = f"can't be tiled along loop #{loop}: the subscript '{subscript}' of operand #{position}"
                if self.padding_value(position):
                    raise self.error(f"{problem} is padded, and each tile would be padded in its turn")
                if not is_linear(subscript):
                    raise self.error(f"{problem} is not linear")
                if slopes(subscript, map.dims)[loop] < 0:
                    raise self.error(f"{problem} falls as the loop advances")

    def depends_on_order(self) -> bool:
        return depends_on_order(self.payload().entry, len(self.outputs))

    # Verifying. Faults in the payload come first, as in mlir-opt.

    def verify(self) -> None:
        for position, operand in enumerate(self.operands):
            if isinstance(operand.type, UnrankedType) or (position >= len(self.inputs) and not is_array(operand)):
                raise self.error(f"expected operand #{position} to be a ranked tensor or memref, not '{operand.type}'")

    def verify_regions(self) -> None:
        check_results(self, self.outputs)
        if self.operands and not (self.is_on_tensors or self.is_on_memrefs) and current_edition().has(UNMIXED_OPERANDS):
            raise self.error("expected to have pure tensor or buffer semantics")
        self.check_maps()
        self._check_static_sizes()
        self.check_arguments()
        if not isinstance(self.body.entry.last, Yield):
            raise self.error("expected the payload to end with 'linalg.yield'")

    def check_maps(self) -> None:
        maps, loops = self.indexing_maps, self.loop_count
        if len(maps) != len(self.operands):
            raise self.error(f"has {plural(len(self.operands), 'operand')}, but {plural(len(maps), 'indexing map')}")
        for position, (operand, map) in enumerate(zip(self.operands, maps, strict=True)):
            if map.symbols:
                raise self.error(f"unexpected symbols in indexing map #{position}")
            if map.dims != loops:
                raise self.error(f"expected indexing map #{position} to have a dimension for each of {loops} loops")
            if (rank := len(shape_of(operand))) != len(map.results):
                raise self.error(
                    f"expected operand #{position} to have rank {len(map.results)}, like its indexing map, not {rank}"
                )
        bounded = self.loop_dimensions()
        for loop in range(loops):
            if loop not in bounded:
                raise self.error(f"loop #{loop} has no bound: no indexing map has 'd{loop}' as a result")

    def _check_static_sizes(self) -> None:
        """The first and the last trip stay inside each operand, and a plain subscript covers its dimension."""
        last_trip = [size - 1 for size in self.static_loop_ranges if size is not None]
        if len(last_trip) < self.loop_count:
            return
        for position, (operand, map) in enumerate(zip(self.operands, self.indexing_maps, strict=True)):
            for axis, (subscript, size) in enumerate(zip(map.results, shape_of(operand), strict=True)):
                if size and (isinstance(subscript, AffineDim) or not self.padding_value(position)):
                    self._check_subscript(subscript, last_trip, size, f"dimension #{axis} of operand #{position}")

    def _check_subscript(self, subscript: AffineExpr, last_trip: Sequence[int], size: int, where: str) -> None:
        first, last = subscript.substitute([0] * len(last_trip)).constant, subscript.substitute(last_trip).constant
        if first is None or last is None:
            raise self.error(f"the subscript '{subscript}' of {where} is undefined")
        if min(first, last) < 0:
            raise self.error(f"the subscript '{subscript}' of {where} goes below 0")
        needed = max(first, last) + 1
        if isinstance(subscript, AffineDim) and needed != size:
            raise self.error(f"expected {where} to have size {needed}, but found {size}")
        if needed > size:
            raise self.error(f"expected {where} to have size {needed} or more, but found {size}")

    def check_arguments(self) -> None:
        if len(self.element_arguments) != len(self.operands):
            raise self.error(f"expected a payload argument for each of its {plural(len(self.operands), 'operand')}")
        for operand, argument in zip(self.operands, self.element_arguments, strict=True):
            if argument.type is not (expected := element_type_of(operand)):
                raise self.error(
                    f"expected payload argument #{argument.index} to be '{expected}', not '{argument.type}'"
                )

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)


def _structured_parent(op: Op) -> Structured:
    parent = op.parent_op
    if not isinstance(parent, Structured):
        raise op.error("must stand directly in a structured op, such as 'linalg.generic'")
    return parent


class Yield(Op, name="linalg.yield", traits=(Pure, Terminator)):
    """Ends a payload with a new element for each output."""

    values = variadic_operand()

    def verify_in_context(self) -> None:
        if self.parent_op and self.parent_op.name == "tensor.pad":  # which was once a linalg op, and checks this one
            return
        outputs = _structured_parent(self).outputs
        if len(self.values) != len(outputs):
            raise self.error(f"yields {plural(len(self.values), 'value')} for {plural(len(outputs), 'output')}")
        for position, (value, output) in enumerate(zip(self.values, outputs, strict=True)):
            if value.type is not (expected := element_type_of(output)):
                raise self.error(f"yields '{value.type}' for output #{position}, whose elements are '{expected}'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        uses, attributes = reader.read_uses(), reader.accept_attributes()
        if uses:
            reader.expect(":")
        return cls(reader.resolve_all(uses, reader.read_types() if uses else []), attributes=attributes)

    def write(self, printer: Printer) -> str:
        if not self.values:
            return printer.attributes(self)
        return f" {printer.names(self.values)}{printer.attributes(self)} : {printer.types(self.values)}"


class Index(Op, name="linalg.index", traits=(DependsOnParent, Pure)):
    """The index of one of the loops of the enclosing structured op."""

    dim = attribute(IntegerKind(i64, least=0))
    result = result(IndexTyped)
    syntax = "$dim attr-dict `:` type($result)"

    def verify_in_context(self) -> None:
        if self.dim >= (loops := _structured_parent(self).loop_count):
            raise self.error(f"asks for loop #{self.dim}, but the enclosing op has {plural(loops, 'loop')}")
