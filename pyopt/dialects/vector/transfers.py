"""Transfers: reads and writes of a block of a memref or tensor, which may be permuted and may overhang its end."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.vector.casts import row_bits
from pyopt.dialects.vector.shapes import UNIT_DIM, MaskVector, dims_of, rank_of, vector_of
from pyopt.editions import Change
from pyopt.ir.affine_expr import AffineDim, as_expr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, TRUE, ArrayAttr, Attribute, DictAttr
from pyopt.ir.constraints import AnyVector, Index, RankedMemRef, RankedTensor
from pyopt.ir.effects import Effect, integer_of
from pyopt.ir.fields import (
    attribute,
    operand,
    optional_attribute,
    optional_operand,
    optional_result,
    result,
    variadic_operand,
)
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.speculation import are_in_bounds
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType, VectorType
from pyopt.ir.traits import element_of
from pyopt.ir.types import Type, i1, index
from pyopt.syntax.attributes.constraints import BoolKind, ListKind, MapKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

STATED_IN_BOUNDS = Change("2024-07-16", "every transfer has in_bounds")
IN_BOUNDS = Change("2021-03-31", "in_bounds on transfers in place of its opposite, masked")

_Booleans = ListKind(BoolKind)
_Base = RankedMemRef | RankedTensor


def minor_identity(base: ShapedType, vector: VectorType) -> AffineMap | None:
    """The default permutation map, which lays the vector along the last dimensions of `base`, if it has enough."""
    if not base.rank and vector.shape == (1,) and not isinstance(base.element, VectorType):
        return AffineMap.of(0, 0, [0])
    rank = vector.rank - rank_of(base.element)
    return AffineMap.projection(base.rank, range(base.rank - rank, base.rank)) if 0 <= rank <= base.rank else None


def _axes_of(permutation: AffineMap) -> list[int | None]:
    return [expr.position if isinstance(expr, AffineDim) else None for expr in permutation.results]


def _mask_type(vector: VectorType, permutation: AffineMap) -> VectorType:
    """A mask has the dimensions in the order of memory, and none for those that are broadcast."""
    pairs = zip(_axes_of(permutation), dims_of(vector), strict=False)
    in_memory = sorted((axis, dim) for axis, dim in pairs if axis is not None)
    return vector_of([dim for _, dim in in_memory] or [UNIT_DIM], i1)


def _negated(flags: Attribute) -> Attribute:
    """Flips each boolean of an array. Anything else is left for the verifier to reject."""
    if not isinstance(flags, ArrayAttr):
        return flags
    opposites: dict[Attribute, Attribute] = {TRUE: FALSE, FALSE: TRUE}
    return ArrayAttr(tuple(opposites.get(flag, flag) for flag in flags.items))


class Transfer(Op):
    """`permutation_map` gives the dimension of `base` that each dimension of the vector runs along.

    Along a dimension that isn't `in_bounds`, the lanes past the end of `base` are left out.
    """

    base: Value[MemRefType | TensorType]
    indices: tuple[Value, ...]
    mask: Value[VectorType] | None
    permutation_map = attribute(MapKind)
    stated_in_bounds = optional_attribute(_Booleans, "in_bounds")  # older generic text may leave it out

    @property
    def vector_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def axes(self) -> list[int | None]:
        """The dimension of `base` for each result of the map, or `None` where a read repeats one element."""
        return _axes_of(self.permutation_map)

    @property
    def in_bounds(self) -> tuple[bool, ...]:
        return self.stated_in_bounds or (False,) * len(self.permutation_map.results)

    @property
    def has_minor_identity(self) -> bool:
        rank, count = self.base.type.rank, len(self.permutation_map.results)
        return self.axes == list(range(rank - count, rank))

    @property
    def mask_type(self) -> VectorType:
        return _mask_type(self.vector_type, self.permutation_map)

    def is_speculatable(self) -> bool:
        """It must start inside the base, and stay there along each dimension that is `in_bounds`."""
        base, vector = self.base.type, self.vector_type
        if not (base.is_static and are_in_bounds(self.indices, base.shape)) or any(vector.scalable):
            return False
        return all(
            axis is None or not is_inside or (integer_of(self.indices[axis]) or 0) + lanes <= base.static_shape[axis]
            for axis, lanes, is_inside in zip(self.axes, vector.shape, self.in_bounds, strict=False)
        )

    def verify(self) -> None:
        base, vector, permutation = self.base.type, self.vector_type, self.permutation_map
        if len(self.indices) != base.rank:
            raise self.error(f"requires {base.rank} indices")
        if not row_bits(base.element) or row_bits(vector) % row_bits(base.element):
            raise self.error("requires the bitwidth of the minor 1-D vector to be a multiple of that of an element")
        if len(permutation.results) != vector.rank - rank_of(base.element):
            raise self.error("requires a permutation_map with result dims of the same rank as the vector type")
        if permutation.symbols or permutation.dims != base.rank:
            raise self.error("requires a permutation_map with one dim for each index, and no symbols")
        used = [expr for expr in permutation.results if expr is not as_expr(0)]
        if AffineMap(base.rank, 0, tuple(used)).positions is None:
            raise self.error("requires a projected permutation_map: each result is a dim of its own, or 0")
        if self.stated_in_bounds is not None and len(self.stated_in_bounds) != len(permutation.results):
            raise self.error("expects the in_bounds attr of same rank as permutation_map results")
        if self.mask and isinstance(base.element, VectorType):
            raise self.error("does not support masks with vector element type")
        if self.mask and self.mask.type is not self.mask_type:
            raise self.error(f"expected a mask of type '{self.mask_type}', but got '{self.mask.type}'")

    @staticmethod
    def read_attributes(reader: Reader, written: DictAttr, base: ShapedType, vector: VectorType) -> DictAttr:
        """Completes the attributes of the custom form with the defaults that it leaves out."""
        permutation = written.get("permutation_map") or minor_identity(base, vector)
        if not isinstance(permutation, AffineMap):
            raise reader.error(f"expected a permutation_map between '{base}' and '{vector}'", reader.op_pos)
        in_bounds = written.get("in_bounds")
        if in_bounds:
            reader.saw(IN_BOUNDS, True, reader.op_pos)
        elif masked := written.get("masked"):
            reader.saw(IN_BOUNDS, False, reader.op_pos)
            in_bounds, written = _negated(masked), written.without("masked")
        in_bounds = in_bounds or ArrayAttr((FALSE,) * len(permutation.results))
        return written.set("permutation_map", permutation).set("in_bounds", in_bounds)

    def modernize(self, reader: Reader) -> None:
        if "in_bounds" not in self.attributes and (masked := self.attributes.get("masked")):
            reader.saw(IN_BOUNDS, False, reader.op_pos)
            self.attributes = self.attributes.without("masked").set("in_bounds", _negated(masked))
        elif "in_bounds" not in self.attributes:
            reader.saw(STATED_IN_BOUNDS, False, reader.op_pos)

    def write_tail(self, printer: Printer, first: Type, second: Type) -> str:
        """The mask, the attributes that differ from their defaults, and the types."""
        shown = self.extra_attributes
        if not self.has_minor_identity:
            shown = shown.set("permutation_map", self.permutation_map)
        if any(self.in_bounds):
            flags = _Booleans.encode(self.in_bounds)
            is_current = printer.edition.has(IN_BOUNDS)
            shown = shown.set("in_bounds", flags) if is_current else shown.set("masked", _negated(flags))
        mask = f", {printer.name(self.mask)}" if self.mask else ""
        attributes = f" {shown.text}" if shown.entries else ""
        return f"{mask}{attributes} : {first.text}, {second.text}"


def _read_base_type(reader: Reader) -> ShapedType:
    start, type = reader.pos, reader.read_type()
    if not isinstance(type, MemRefType | TensorType):
        raise reader.error(f"expected a memref or ranked tensor type, but got '{type}'", start)
    return type


def _resolve_mask(reader: Reader, use: Use | None, vector: VectorType, attributes: DictAttr) -> Value | None:
    permutation = attributes.get("permutation_map")
    assert isinstance(permutation, AffineMap)
    return reader.resolve(use, _mask_type(vector, permutation)) if use else None


class TransferRead(Transfer, name="vector.transfer_read", traits=(element_of("padding", "base"),)):
    """Reads a block into a vector. Lanes that are masked off or out of bounds get the padding."""

    base = operand(_Base)
    indices = variadic_operand(Index)
    padding = operand()
    mask = optional_operand(MaskVector)
    result = result(AnyVector)

    @classmethod
    def build(
        cls,
        type: VectorType,
        base: Value[ShapedType],
        indices: Sequence[Value],
        padding: Value,
        in_bounds: bool = False,
    ) -> Self:
        """A read along the last dimensions of `base`."""
        return cls(base, indices, padding, result=type, **_along_last_dimensions(base.type, type, in_bounds))

    @property
    def vector_type(self) -> VectorType:
        return self.result.type

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("read", self.base)] if isinstance(self.base.type, MemRefType) else []

    @classmethod
    def read(cls, reader: Reader) -> Op:
        base, indices = reader.read_use(), reader.read_list("[", reader.read_use)
        reader.expect(",")
        padding = reader.read_use()
        mask = reader.read_use() if reader.accept(",") else None
        written = reader.accept_attributes()
        reader.expect(":")
        base_type = _read_base_type(reader)
        reader.expect(",")
        vector = reader.read_type_of(VectorType, "a vector type")
        attributes = cls.read_attributes(reader, written, base_type, vector)
        return cls(
            reader.resolve(base, base_type),
            reader.resolve_all(indices, index),
            reader.resolve(padding, base_type.element),
            _resolve_mask(reader, mask, vector, attributes),
            result=vector,
            attributes=attributes,
        )

    def write(self, printer: Printer) -> str:
        head = f" {printer.name(self.base)}[{printer.names(self.indices)}], {printer.name(self.padding)}"
        return head + self.write_tail(printer, self.base.type, self.result.type)


class TransferWrite(Transfer, DestinationStyle, name="vector.transfer_write"):
    """Writes a vector to a block, less the lanes that are masked off or out of bounds. A tensor gives a new one."""

    value = operand(AnyVector)
    base = operand(_Base)
    indices = variadic_operand(Index)
    mask = optional_operand(MaskVector)
    updated = optional_result(RankedTensor)

    @classmethod
    def build(
        cls, value: Value[VectorType], base: Value[ShapedType], indices: Sequence[Value], in_bounds: bool = False
    ) -> Self:
        """A write along the last dimensions of `base`."""
        return cls(value, base, indices, **_along_last_dimensions(base.type, value.type, in_bounds))

    @property
    def vector_type(self) -> VectorType:
        return self.value.type

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", self.base)] if isinstance(self.base.type, MemRefType) else []

    def infer_result_types(self) -> Sequence[Type]:
        return [self.base.type] if isinstance(self.base.type, TensorType) else []

    def verify(self) -> None:
        super().verify()
        if None in self.axes:
            raise self.error("should not have broadcast dimensions")

    @classmethod
    def read(cls, reader: Reader) -> Op:
        value = reader.read_use()
        reader.expect(",")
        base, indices = reader.read_use(), reader.read_list("[", reader.read_use)
        mask = reader.read_use() if reader.accept(",") else None
        written = reader.accept_attributes()
        reader.expect(":")
        vector = reader.read_type_of(VectorType, "a vector type")
        reader.expect(",")
        base_type = _read_base_type(reader)
        attributes = cls.read_attributes(reader, written, base_type, vector)
        return cls(
            reader.resolve(value, vector),
            reader.resolve(base, base_type),
            reader.resolve_all(indices, index),
            _resolve_mask(reader, mask, vector, attributes),
            attributes=attributes,
        )

    def write(self, printer: Printer) -> str:
        head = f" {printer.name(self.value)}, {printer.name(self.base)}[{printer.names(self.indices)}]"
        return head + self.write_tail(printer, self.value.type, self.base.type)

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)


def _along_last_dimensions(base: ShapedType, vector: VectorType, in_bounds: bool) -> dict[str, Any]:
    permutation = minor_identity(base, vector)
    assert permutation, f"{base} has too few dimensions for {vector}"
    return {"permutation_map": permutation, "stated_in_bounds": (in_bounds,) * len(permutation.results)}
