"""Ops that overwrite their output: with one value, with a copy, or with random numbers."""

from typing import Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.arithmetic import Arithmetic, TypeFn
from pyopt.dialects.linalg.elementwise import Pointwise
from pyopt.dialects.linalg.structured import Index, element_type_of, is_array, shape_of
from pyopt.editions import Change, Edition, current_edition
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DenseArrayAttr
from pyopt.ir.builder import Builder
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.fields import optional_attribute
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import f64, i32, i64
from pyopt.syntax.attributes.constraints import MapKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

FILL_VALUE_FIRST = Change("2021-06-23", "linalg.fill takes its value first")
COPY_CLAUSES = Change("2022-03-08", "linalg.copy has ins and outs, and no permutations")
FILL_CLAUSES = Change("2022-03-14", "linalg.fill has ins and outs")
EXACT_FILL = Change("2025-12-02", "linalg.fill doesn't convert its value")


def _count_old_operands(op: Op, reader: Reader, change: Change) -> None:
    """Before its clauses, the op always had one input and one output, and its generic form didn't say so."""
    if SEGMENT_SIZES not in op.attributes and len(op.operands) == 2:
        reader.saw(change, False, reader.op_pos)
        op.set_attribute(SEGMENT_SIZES, DenseArrayAttr((1, 1), i32))


class Fill(Pointwise, name="linalg.fill"):
    """Sets every element to one value."""

    arity = 1

    @property
    def value(self) -> Value:
        return self.operands[0]

    @property
    def output(self) -> Value:
        return self.operands[1]

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.cast(elements[0])

    def verify(self) -> None:
        super().verify()
        if is_array(self.value):
            raise self.error(f"expected a scalar to fill with, but got '{self.value.type}'")
        if self.value.type is not (element := element_type_of(self.output)) and current_edition().has(EXACT_FILL):
            raise self.error(f"expected the value's type '{self.value.type}' to be the element type '{element}'")

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        super().backdate(attributes, edition)
        if not edition.has(FILL_CLAUSES):
            attributes.pop(SEGMENT_SIZES, None)

    def modernize(self, reader: Reader) -> None:
        _count_old_operands(self, reader, FILL_CLAUSES)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        reader.saw(FILL_CLAUSES, not reader.peek("("), reader.op_pos)
        if not reader.peek("("):
            return super().read(reader)
        operands, attributes = clauses.read_call(reader, 2)
        value_first = not is_array(operands[0])
        reader.saw(FILL_VALUE_FIRST, value_first, reader.op_pos)
        value, output = operands if value_first else reversed(operands)
        types, location = reader.accept_arrow_types(), reader.location(reader.op_pos)
        return cls.build([value], [output], result_tensors=types, attributes=attributes, location=location)

    def write(self, printer: Printer) -> str:
        if printer.edition.has(FILL_CLAUSES):
            return super().write(printer)
        operands = self.operands if printer.edition.has(FILL_VALUE_FIRST) else self.operands[::-1]
        return clauses.spell_call(printer, self, operands) + clauses.spell_arrow(self)


class Copy(Pointwise, name="linalg.copy"):
    """Copies each element, converting it to the output's element type."""

    cast = optional_attribute(TypeFn)
    input_permutation = optional_attribute(MapKind, "inputPermutation")
    output_permutation = optional_attribute(MapKind, "outputPermutation")
    arity = 1

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        source, target = super().indexing_maps
        return self.input_permutation or source, self.output_permutation or target

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.cast(elements[0], unsigned=self.cast == "cast_unsigned")

    def verify(self) -> None:
        super().verify()
        for permutation in filter(None, (self.input_permutation, self.output_permutation)):
            if current_edition().has(COPY_CLAUSES):
                raise self.error("no longer takes permutations; use 'linalg.transpose'")
            if not permutation.is_permutation:
                raise self.error(f"expected a permutation, but got '{permutation}'")

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        super().backdate(attributes, edition)
        if not edition.has(COPY_CLAUSES):
            attributes.pop(SEGMENT_SIZES, None)

    def modernize(self, reader: Reader) -> None:
        _count_old_operands(self, reader, COPY_CLAUSES)
        if "inputPermutation" in self.attributes or "outputPermutation" in self.attributes:
            reader.saw(COPY_CLAUSES, False, reader.op_pos)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        reader.saw(COPY_CLAUSES, not reader.peek("("), reader.op_pos)
        if not reader.peek("("):
            return super().read(reader)
        (source, target), attributes = clauses.read_call(reader, 2)
        location = reader.location(reader.op_pos)
        return cls.build([source], [target], result_tensors=[], attributes=attributes, location=location)

    def write(self, printer: Printer) -> str:
        if printer.edition.has(COPY_CLAUSES) or self.results:
            return super().write(printer)
        return clauses.spell_call(printer, self, self.operands)


class FillRng2D(Pointwise, name="linalg.fill_rng_2d"):
    """Fills a matrix with pseudo-random numbers between a least and a greatest value, given a seed."""

    arity = 3
    shows_maps = True

    _MULTIPLIER, _INCREMENT = 1103515245, 12345
    _GREATEST_STATE = 2**31 - 1
    _STEP = 2.3283064e-10  # about 2^-32, which takes a state to the unit interval

    def verify(self) -> None:
        super().verify()
        if any(map(is_array, self.inputs)) or len(shape_of(self.outputs[0])) != 2:
            raise self.error("expected three scalars and an output of rank 2")

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        """Two steps of a linear congruential generator mix the row and the column into the seed."""
        least, greatest, state, _ = elements
        builder, cast, apply = scalars.builder, scalars.cast, scalars.apply
        offset = cast(builder.constant(self._GREATEST_STATE, i64), f64)
        column, row = (cast(builder.value(Index(dim=dim)), i32) for dim in (1, 0))
        for position in (row, column):
            state = apply("add", position, state)
            state = apply("mul", state, cast(builder.constant(self._MULTIPLIER, i64), i32))
            state = apply("add", state, cast(builder.constant(self._INCREMENT, i64), i32))
        draw = apply("add", offset, cast(state, f64))
        scale = apply("mul", apply("sub", greatest, least), builder.constant(self._STEP, f64))
        return cast(apply("add", apply("mul", draw, scale), least))

    def emit_seed_at(self, builder: Builder, row: Value, column: Value) -> Value:
        """The seed with which a matrix starts with the numbers that this one has from that place on.

        The row is added to the seed, and the column one multiplication later. An odd multiplier has an inverse.
        """
        scalars = Arithmetic(self, builder, i32)
        inverse = builder.constant(pow(self._MULTIPLIER, -1, 1 << 32), i32)
        shift = scalars.apply("add", scalars.cast(row), scalars.apply("mul", scalars.cast(column), inverse))
        return scalars.apply("add", self.inputs[2], shift)
