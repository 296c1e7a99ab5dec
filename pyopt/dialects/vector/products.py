"""Multiplications with an accumulator: lane by lane, outer, and contracted."""

from collections.abc import Sequence

from pyopt.dialects.vector.combining import COMBINING_KINDS, CombiningKind, verify_kind
from pyopt.dialects.vector.shapes import (
    Dim,
    FlatVector,
    ProperVector,
    SameElements,
    dims_of,
    lane_type,
    rank_of,
    vector_of,
)
from pyopt.editions import Change
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, StringAttr, spell_entries
from pyopt.ir.constraints import AnyFloat, AnyVector
from pyopt.ir.fields import attribute, operand, optional_operand, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Elementwise, Pure, SameType, SameTypes
from pyopt.ir.types import IntegerType, Type
from pyopt.syntax.attributes.constraints import ListKind, MapKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

ITERATOR_ENUMS = Change("2022-09-12", "iterator types of vector.contract as attributes of their own")

FloatVector = AnyVector.of(AnyFloat)
_IteratorTypes = ListKind(Enum("vector.iterator_type", "parallel reduction", strings_until=ITERATOR_ENUMS))


class Fma(Op, name="vector.fma", traits=(Pure, Elementwise, SameType)):
    """Multiplies and adds lane by lane, rounding once."""

    lhs = operand(FloatVector)
    rhs = operand(FloatVector)
    acc = operand(FloatVector)
    result = result(FloatVector)
    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"


def _outer_type(lhs: Type, rhs: Type) -> Type:
    if not FlatVector.accepts(lhs) or rank_of(rhs) > 1:
        raise ValueError("expected a 1-d vector, and a 1-d vector or a scalar")
    return vector_of(dims_of(lhs) + dims_of(rhs), lhs.scalar)


class OuterProduct(
    Op, name="vector.outerproduct", traits=(Pure, SameElements("lhs", "rhs", "result"), SameTypes("result", "acc"))
):
    """Multiplies each lane of a vector by each lane of another, or by a scalar, and combines with the accumulator."""

    lhs = operand(FlatVector)
    rhs = operand()
    acc = optional_operand(ProperVector)
    kind = attribute(CombiningKind, default="add", since=COMBINING_KINDS)
    result = result(ProperVector)

    @classmethod
    def read(cls, reader: Reader) -> Op:
        uses, attributes, lhs = reader.read_uses(), reader.accept_attributes(), reader.read_colon_type()
        reader.expect(",")
        rhs = reader.read_type()
        try:
            product = _outer_type(lhs, rhs)
        except ValueError as reason:
            raise reader.error(str(reason), reader.op_pos) from None
        types = [lhs, rhs, product] if len(uses) > 2 else [lhs, rhs]
        return cls.create(reader.resolve_all(uses, types), [product], attributes)

    def write(self, printer: Printer) -> str:
        shown = self.extra_attributes.to_dict() | (_shown_kind(self.kind, printer) if self.acc else {})
        dictionary = f" {DictAttr.of(shown).text}" if shown else ""
        return f" {printer.names(self.operands)}{dictionary} : {printer.types([self.lhs, self.rhs])}"

    def infer_result_types(self) -> Sequence[Type]:
        return [_outer_type(self.lhs.type, self.rhs.type)]

    def verify(self) -> None:
        if isinstance(rhs := self.rhs.type, VectorType):
            if rhs.rank != 1:
                raise self.error("expected 1-d vector for operand #2")
            if self.lhs.type.is_scalable and not rhs.is_scalable:
                raise self.error("expected either both or only #2 operand dim to be scalable")
        verify_kind(self, self.kind, self.result.type.element)


def _shown_kind(kind: str, printer: Printer) -> dict[str, Attribute]:
    """The products spell even their default kind, in the editions that have kinds."""
    return {"kind": CombiningKind.encode(kind)} if kind != "add" or printer.edition.has(COMBINING_KINDS) else {}


class Contract(Op, name="vector.contract", traits=(Pure, SameElements("lhs", "rhs"), SameTypes("acc", "result"))):
    """Multiplies two vectors over a space of loops, and combines the products along those that `acc` lacks."""

    lhs = operand(ProperVector)
    rhs = operand(ProperVector)
    acc = operand()
    indexing_maps = attribute(ListKind(MapKind))
    iterator_types = attribute(_IteratorTypes)
    kind = attribute(CombiningKind, default="add", since=COMBINING_KINDS)
    result = result()

    @classmethod
    def read(cls, reader: Reader) -> Op:
        written = reader.read_attribute_of(DictAttr, "a dictionary of indexing maps and iterator types").to_dict()
        uses = reader.read_uses()
        written |= reader.read_dictionary() if reader.peek("{") else {}
        reader.expect(":")
        types = reader.read_types()[:2]  # some text states the accumulator's type too
        reader.expect("into")
        types.append(reader.read_type())
        # The custom form has strings in every edition, so they say nothing about the date.
        iterators = written.pop("iterator_types", None)
        assert _IteratorTypes.older
        iterators = iterators and (_IteratorTypes.older.upgrade(iterators) or iterators)
        attributes = reader.op_attributes(written).set("iterator_types", iterators)
        return cls.create(reader.resolve_all(uses, types), types[-1:], attributes)

    def write(self, printer: Printer) -> str:
        traits: dict[str, Attribute] = {
            "indexing_maps": ArrayAttr(self.indexing_maps),
            "iterator_types": ArrayAttr(tuple(map(StringAttr, self.iterator_types))),
        }
        head = spell_entries((traits | _shown_kind(self.kind, printer)).items())
        extra = printer.attributes(self, omit=self.declaration.attribute_keys)
        types = f"{printer.types([self.lhs, self.rhs])} into {self.result.type.text}"
        return f" {head} {printer.names(self.operands)}{extra} : {types}"

    @property
    def loops(self) -> list[tuple[int, ...]]:
        """For each of `lhs`, `rhs` and `acc`, the loop that each of its dimensions runs along."""
        return [indexing.positions or () for indexing in self.indexing_maps]

    @property
    def loop_dims(self) -> list[Dim]:
        """The extent of each loop."""
        extents = dict(zip(self.loops[1], dims_of(self.rhs.type), strict=True))
        extents.update(zip(self.loops[0], dims_of(self.lhs.type), strict=True))
        return [extents[loop] for loop in range(len(self.iterator_types))]

    def verify(self) -> None:
        if isinstance(element := self.lhs.type.element, IntegerType) and element.signedness:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        lhs, rhs, acc = self.loops
        if len({*lhs, *rhs}) < len(self.iterator_types):
            raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
        contracted = [loop for loop in lhs if loop in rhs and self.iterator_types[loop] == "reduction"]
        if not contracted:
            raise self.error("expected at least one contracting dimension pair")
        extents = self.loop_dims
        if self.rhs.type.shape != tuple(extents[loop].size for loop in rhs):
            raise self.error("the operands differ in the size of a dimension that they share")
        expected = tuple(extents[loop] for loop in acc)
        is_scalar = len(contracted) == len(extents)
        if dims_of(self.acc.type) != expected or isinstance(self.acc.type, VectorType) == is_scalar:
            raise self.error("invalid accumulator/result vector shape")
        verify_kind(self, self.kind, lane_type(self.acc.type))

    def _verify_maps(self) -> None:
        if len(self.indexing_maps) != 3:
            raise self.error("expected an indexing map for each vector operand")
        for number, (indexing, value) in enumerate(zip(self.indexing_maps, self.operands, strict=True)):
            if indexing.dims != len(self.iterator_types):
                raise self.error(f"expected indexing map {number} to have {len(self.iterator_types)} inputs")
            if len(indexing.results) != (rank := rank_of(value.type)):
                raise self.error(f"expected indexing map {number} to have {rank} outputs")
            if indexing.positions is None:
                raise self.error(f"expected indexing map {number} to be a projected permutation of its inputs")
