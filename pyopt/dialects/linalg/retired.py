"""The indexed generic, the reshapes and the range of 2021, which upstream has removed."""

import math
from collections.abc import Sequence

from pyopt.dialects.linalg.generic import SpelledOut
from pyopt.dialects.linalg.structured import MapsKind
from pyopt.editions import Change
from pyopt.ir.constraints import Index as IndexTyped
from pyopt.ir.constraints import RankedMemRef, RankedTensor, instance_of
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.graph import Region, Value
from pyopt.ir.interfaces.views import ViewLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.traits import NoEffects, Pure
from pyopt.ir.types import index
from pyopt.syntax.attributes.dialect_values import DialectType

SPLIT_RESHAPE = Change("2021-06-03", "linalg's reshapes were split into collapsing and expanding ones")
NO_INDEXED_GENERIC = Change("2021-06-16", "linalg.indexed_generic gave way to linalg.index")
NO_RANGE = Change("2021-12-15", "linalg.range was removed")


class IndexedGeneric(SpelledOut, name="linalg.indexed_generic", until=NO_INDEXED_GENERIC):
    """A `linalg.generic` whose payload takes the loops' indices ahead of the elements."""

    @property
    def element_arguments(self) -> Sequence[Value]:
        return self.body.arguments[self.loop_count :]

    def argument_names(self, region: Region) -> Sequence[str]:
        return ()

    def verify_regions(self) -> None:
        if self.body.entry.argument_types[: self.loop_count] != (index,) * self.loop_count:
            raise self.error("expected the payload to start with an index argument for each loop")
        super().verify_regions()


class Regrouping(Op, traits=(NoEffects,), until=SPLIT_RESHAPE):
    """Each map lists the adjacent dimensions of the higher rank that make one of the lower."""

    source: Value[ShapedType]
    result: Value[ShapedType]
    reassociation = attribute(MapsKind)
    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"

    def verify(self) -> None:
        narrow, wide = sorted((self.source.type, self.result.type), key=lambda type: type.rank)
        if narrow.rank == wide.rank or narrow.element is not wide.element:
            raise self.error("expected to change the rank, and to keep the element type")
        groups = [map.positions or () for map in self.reassociation]
        covered = [axis for group in groups for axis in group] if groups else list(range(wide.rank))
        if len(groups) != narrow.rank or not all(groups) or covered != list(range(wide.rank)):
            raise self.error(f"expected {narrow.rank} maps that list the {wide.rank} dimensions in order")
        for size, group in zip(narrow.shape or (1,), groups or [tuple(covered)], strict=True):
            parts = [wide.shape[axis] for axis in group]
            if size != (None if None in parts else math.prod(part or 0 for part in parts)):
                raise self.error(f"can't reshape between '{narrow}' and '{wide}' by these maps")


class Reshape(Regrouping, ViewLike, name="linalg.reshape"):
    """Views a memref with dimensions merged or split."""

    source = operand(RankedMemRef)
    result = result(RankedMemRef)


class TensorReshape(Regrouping, name="linalg.tensor_reshape"):
    """Merges or splits the dimensions of a tensor."""

    source = operand(RankedTensor)
    result = result(RankedTensor)


class RangeType(DialectType, name="linalg.range"):
    """A lower bound, an upper bound and a step."""


class Range(Op, name="linalg.range", traits=(Pure,), until=NO_RANGE):
    """Bundles a lower bound, an upper bound and a step."""

    lower = operand(IndexTyped)
    upper = operand(IndexTyped)
    step = operand(IndexTyped)
    result = result(instance_of(RangeType, "range"))
    syntax = "$lower `:` $upper `:` $step attr-dict `:` type($result)"
