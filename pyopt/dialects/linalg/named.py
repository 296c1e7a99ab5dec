"""The base of structured ops whose name implies their payload. The custom form doesn't show it."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.arithmetic import EXTREMUM_OPS, Arithmetic
from pyopt.dialects.linalg.structured import MapsKind, Structured, Yield, element_type_of, tensor_types
from pyopt.editions import Change, Edition, current_edition
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.declared_checks import check_inputs
from pyopt.ir.fields import region
from pyopt.ir.graph import Block, Region, Value
from pyopt.support.diagnostics import CompileError, plural
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

SETTLED_LOOP_ORDERS = Change("2025-03-01", "today's order of the loops in named convolutions and poolings")
MEMOIZED_MAPS = "linalg.memoized_indexing_maps"


class Implied(Structured):
    """An op with one output, whose payload is `compute`."""

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        """The new output element, from an element of each operand."""
        raise NotImplementedError

    def make_payload(self) -> Block:
        block = Block(map(element_type_of, self.operands), self.location)
        builder = Builder(block, location=self.location)
        builder.add(Yield([self.compute(Arithmetic(self, builder, block.arguments[-1].type), *block.arguments)]))
        return block


class Named(Implied):
    body = region("one")

    arity: ClassVar[int] = 2  # the number of inputs
    shows_maps: ClassVar[bool] = False  # mlir-opt caches the maps in an attribute, which its generic form shows

    @classmethod
    def build(cls, inputs: Sequence[Value], outputs: Sequence[Value], **fields: Any) -> Self:
        """The op with its payload, and by default with a result if the output is a tensor."""
        op = cls(inputs, outputs, **{"result_tensors": tensor_types(outputs), **fields})
        check_inputs(op)
        op.check_operand_counts()
        op.body.insert(op.make_payload())
        return op

    @property
    def input_count(self) -> int:
        return self.arity

    def payload(self) -> Region:
        """The body was made while reading, before the edition was known, and may hold ops that are too new."""
        return self.body if current_edition().has(EXTREMUM_OPS) else Region(self.make_payload())

    def check_operand_counts(self) -> None:
        if (len(self.inputs), len(self.outputs)) != (self.input_count, 1):
            raise self.error(
                f"expected {plural(self.input_count, 'input')} and 1 output, "
                f"but found {len(self.inputs)} and {len(self.outputs)}"
            )

    def verify(self) -> None:
        self.check_operand_counts()
        super().verify()

    def modernize(self, reader: Reader) -> None:
        """Releases have numbered the loops of some ops differently, so their cached maps are dropped."""
        super().modernize(reader)
        cached = self.attributes.get(MEMOIZED_MAPS)
        if isinstance(cached, ArrayAttr) and MapsKind.accepts(cached):
            with suppress(CompileError):  # the verifier will say what is wrong
                check_inputs(self)
                self.check_operand_counts()
                if _differ_in_loop_order(MapsKind.decode(cached), self.indexing_maps):
                    reader.saw_tolerated(SETTLED_LOOP_ORDERS)
                    self.set_attribute(MEMOIZED_MAPS, None)

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        if not edition.has(SETTLED_LOOP_ORDERS):
            attributes.pop(MEMOIZED_MAPS, None)

    def check_maps(self) -> None:
        cached, maps = self.attributes.get(MEMOIZED_MAPS), MapsKind.encode(self.indexing_maps)
        if cached and cached is not maps:
            raise self.error(f"has a '{MEMOIZED_MAPS}' that differs from its own maps, {maps}")
        if self.shows_maps:
            self.set_attribute(MEMOIZED_MAPS, maps)
        super().check_maps()

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls.read_clauses(reader, {})

    @classmethod
    def read_clauses(cls, reader: Reader, written: dict[str, Attribute]) -> Self:
        """`{...} ins(...) outs(...) -> type`. `written` has the attributes that came before."""
        written = written | clauses.accept_leading_attributes(reader)
        inputs, outputs = clauses.accept_operands(reader)
        attributes = reader.op_attributes(written | clauses.accept_dictionary(reader))
        types, location = reader.accept_arrow_types(), reader.location(reader.op_pos)
        return cls.build(inputs, outputs, result_tensors=types, attributes=attributes, location=location)

    def write(self, printer: Printer) -> str:
        return self.write_clauses(printer)

    def write_clauses(self, printer: Printer, omit: Collection[str] = ()) -> str:
        attributes = printer.attributes(self, [MEMOIZED_MAPS, *omit])
        return attributes + clauses.spell_operands(printer, self.inputs, self.outputs) + clauses.spell_arrow(self)


def declare(base: type[Named], name: str, summary: str, **members: object) -> None:
    """Declares one row of a table of ops that differ only in class attributes."""
    namespace = {"__doc__": summary, "__module__": base.__module__, **members}
    type(name.title().replace("_", ""), (base,), namespace, name=f"linalg.{name}")


def _differ_in_loop_order(first: Sequence[AffineMap], second: Sequence[AffineMap]) -> bool:
    def renumbered(maps: Sequence[AffineMap]) -> str:
        numbers: dict[str, int] = {}
        results = str([it.spell().partition("->")[2] for it in maps])
        return re.sub(r"\bd\d+", lambda loop: f"d{numbers.setdefault(loop[0], len(numbers))}", results)

    return tuple(first) != tuple(second) and renumbered(first) == renumbered(second)
