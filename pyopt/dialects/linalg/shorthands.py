"""Common shapes of `linalg.generic`, with shorter syntax. Their result types follow from their outputs."""

from collections.abc import Sequence
from typing import ClassVar, Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.arithmetic import Arithmetic
from pyopt.dialects.linalg.named import Named
from pyopt.dialects.linalg.structured import Structured, Yield, element_type_of, shape_of, tensor_types
from pyopt.editions import Change, current_edition
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictAttr
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import RankedMemRef, RankedTensor
from pyopt.ir.fields import attribute, region, variadic_operand
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.syntax import op_names
from pyopt.syntax.attributes.constraints import I64ArrayKind
from pyopt.syntax.older_forms import modernize
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

MAP_TAKES_OUTPUT = Change("2025-10-30", "the payload of linalg.map takes the output's element too")

_Array = RankedTensor | RankedMemRef


class Shorthand(Structured):
    inputs = variadic_operand(_Array)
    outputs = variadic_operand(_Array)

    result_name: ClassVar[str]
    axes_key: ClassVar[str | None] = None  # the attribute that follows the operands, as `key = [...]`

    def operand_segments(self) -> Sequence[int]:
        return max(len(self.operands) - 1, 0), 1

    def result_names(self) -> Sequence[str]:
        return [self.result_name]

    @classmethod
    def read_head(cls, reader: Reader) -> Self:
        """The op up to its attributes, with an empty region."""
        written = clauses.accept_leading_attributes(reader)
        inputs, outputs = clauses.accept_operands(reader)
        if cls.axes_key:
            reader.expect(cls.axes_key, "=")
            written[cls.axes_key] = I64ArrayKind.read(reader)
        attributes = reader.op_attributes(written | clauses.accept_dictionary(reader))
        location = reader.location(reader.op_pos)
        op = cls(inputs, outputs, result_tensors=tensor_types(outputs), attributes=attributes, location=location)
        if not outputs or tuple(op.operand_segments()) != (len(inputs), len(outputs)):
            raise op.error(f"can't have {len(inputs)} inputs with {len(outputs)} outputs")
        return op

    def write_head(self, printer: Printer) -> str:
        text = clauses.spell_operands(printer, self.inputs, self.outputs)
        if self.axes_key:
            text += f" {self.axes_key} = {list(getattr(self, self.axes_key))} "
        return text + printer.attributes(self, [self.axes_key or ""])


def _check_shape(op: Op, what: str, found: Sequence[int | None], expected: Sequence[int | None]) -> None:
    if tuple(found) != tuple(expected):
        wanted, actual = (", ".join("?" if size is None else str(size) for size in each) for each in (expected, found))
        raise op.error(f"expected {what} to have shape [{wanted}], but found [{actual}]")


def _other_axes(op: Op, axes: Sequence[int], rank: int) -> list[int]:
    if len(set(axes)) < len(axes) or not all(0 <= axis < rank for axis in axes):
        raise op.error(f"expected distinct dimensions in the range [0, {rank}), but got {list(axes)}")
    return [axis for axis in range(rank) if axis not in axes]


class Combining(Shorthand):
    """A payload of one op is written as that op's name: `linalg.map { arith.addf } ins(...)`."""

    body = region("one")

    def short_operands(self, arguments: Sequence[Value]) -> Sequence[Value]:
        """What the one op of a short payload takes."""
        raise NotImplementedError

    def shown_arguments(self) -> Sequence[Value]:
        return self.body.arguments

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * len(self.inputs) + ["init"] * len(self.outputs)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        short = _read_short_payload(reader) if reader.peek("{") else None
        op = cls.read_head(reader)
        if not short:
            op.body.insert(_read_long_payload(reader, op))
            return op
        kind, attributes = short
        block = op.body.insert(Block(map(element_type_of, op.operands), op.location))
        builder, element = Builder(block, location=op.location), block.arguments[-1].type
        builder.add(Yield([builder.value(kind.create(op.short_operands(block.arguments), [element], attributes))]))
        return op

    def write(self, printer: Printer) -> str:
        only, *rest = self.body.entry.ops
        is_short = len(rest) == 1 and len(only.results) == 1 and rest[0].operands == only.results and not only.regions
        if is_short and only.operands and only.operands == tuple(self.short_operands(self.body.arguments)):
            return _spell_short_payload(only) + self.write_head(printer)
        arguments = ", ".join(map(printer.argument, self.shown_arguments()))
        head, payload = self.write_head(printer), f"({arguments}) {printer.region(self.body, arguments=False)}"
        return head + (printer.newline() + payload).replace("\n", "\n  ")


def _read_short_payload(reader: Reader) -> tuple[type[Op], DictAttr]:
    reader.expect("{")
    start, name = reader.pos, reader.read_key("the name of an op")
    candidates = op_names.candidates(name)
    if not candidates:
        raise reader.error(f"op '{name}' is unknown{op_names.suggest_op(name)}", start)
    kind = candidates[0].kind
    for change, made in candidates[0].implies:
        reader.saw(change, made, start)
    attributes = modernize(kind, clauses.accept_dictionary(reader), reader, start)
    reader.expect("}")
    return kind, attributes


def _spell_short_payload(op: Op) -> str:
    """Default attributes show, apart from fast-math flags."""
    shown: dict[str, Attribute] = {
        field.key: field.default_attribute
        for field in op.declaration.attributes
        if field.default_attribute and field.arity == "one" and field.key != "fastmath"
        if not field.since or current_edition().has(field.since)
    }
    shown |= op.attributes.to_dict()
    name = op_names.custom_name(op.name, current_edition(), "")
    return f" {{ {name} {DictAttr.of(shown).text} }}" if shown else f" {{ {name} }}"


def _read_long_payload(reader: Reader, op: Combining) -> Block:
    arguments = reader.read_list("(", reader.read_argument)
    blocks = reader.read_region(arguments).blocks
    if len(blocks) != 1:
        raise op.error("expects its payload to have 1 block")
    if isinstance(op, Map):
        _complete_arguments(op, blocks[0], reader)
    return blocks[0]


def _complete_arguments(op: "Map", payload: Block, reader: Reader) -> None:
    lacks_output = len(payload.arguments) == len(op.operands) - 1
    reader.saw(MAP_TAKES_OUTPUT, not lacks_output, reader.op_pos)
    if lacks_output:
        payload.add_argument(element_type_of(op.operands[-1]), op.location)


class Map(Combining, name="linalg.map"):
    """Runs its payload on the elements at each place of operands that all have one shape."""

    result_name = "mapped"

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        return (AffineMap.identity(len(shape_of(self.outputs[0]))),) * len(self.operands)

    def short_operands(self, arguments: Sequence[Value]) -> Sequence[Value]:
        return arguments[:-1]

    def shown_arguments(self) -> Sequence[Value]:
        arguments = self.body.arguments
        return (
            arguments
            if current_edition().has(MAP_TAKES_OUTPUT) or not arguments or arguments[-1].users
            else arguments[:-1]
        )

    def modernize(self, reader: Reader) -> None:
        if self.operands and self.regions and len(self.body.blocks) == 1:
            _complete_arguments(self, self.body.entry, reader)

    def write_as_other_ops(self, printer: Printer) -> str | None:
        if not printer.options.generic or printer.edition.has(MAP_TAKES_OUTPUT) or not self.body.blocks:
            return None
        block, shown = self.body.entry, self.shown_arguments()
        arguments, block.arguments = block.arguments, list(shown)
        text = printer.generic(self)
        block.arguments = arguments
        return text

    def verify(self) -> None:
        self.check_arguments()
        for position, input in enumerate(self.inputs):
            _check_shape(self, f"input #{position}", shape_of(input), shape_of(self.outputs[0]))


class Reduce(Combining, name="linalg.reduce"):
    """Combines the elements of each input along `dimensions` into the matching output."""

    dimensions = attribute(I64ArrayKind)
    result_name, axes_key = "reduced", "dimensions"

    def operand_segments(self) -> Sequence[int]:
        return (len(self.operands) // 2,) * 2

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        rank, count = len(shape_of(self.inputs[0])), len(self.inputs)
        kept = AffineMap.projection(rank, _other_axes(self, self.dimensions, rank))
        return (AffineMap.identity(rank),) * count + (kept,) * count

    def short_operands(self, arguments: Sequence[Value]) -> Sequence[Value]:
        return [*arguments[-1:], *arguments[:-1]]

    def verify(self) -> None:
        if not self.inputs:
            raise self.error("expected at least one input")
        if list(self.dimensions) != sorted(self.dimensions):
            raise self.error("expected 'dimensions' in increasing order")
        shape = shape_of(self.inputs[0])
        reduced = [shape[axis] for axis in _other_axes(self, self.dimensions, len(shape))]
        for position, (input, output) in enumerate(zip(self.inputs, self.outputs, strict=True)):
            _check_shape(self, f"input #{position}", shape_of(input), shape)
            _check_shape(self, f"output #{position}", shape_of(output), reduced)
        self.check_arguments()


class Rearranging(Shorthand, Named):
    """Copies each element of its input to other places."""

    arity = 1

    @property
    def input(self) -> Value:
        return self.operands[0]

    @property
    def output(self) -> Value:
        return self.operands[1]

    @property
    def input_axes(self) -> Sequence[int]:
        """For each dimension of the input, the output's dimension that it becomes."""
        raise NotImplementedError

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        rank = len(shape_of(self.output))
        return AffineMap.projection(rank, self.input_axes), AffineMap.identity(rank)

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return elements[0]

    def verify(self) -> None:
        super().verify()
        _check_shape(self, "the input", shape_of(self.input), [shape_of(self.output)[axis] for axis in self.input_axes])

    @classmethod
    def read(cls, reader: Reader) -> Self:
        op = cls.read_head(reader)
        op.body.insert(op.make_payload())
        return op

    def write(self, printer: Printer) -> str:
        return self.write_head(printer)


class Transpose(Rearranging, name="linalg.transpose"):
    """Dimension `i` of the output is dimension `permutation[i]` of the input."""

    permutation = attribute(I64ArrayKind)
    result_name, axes_key = "transposed", "permutation"

    @property
    def input_axes(self) -> Sequence[int]:
        rank = len(shape_of(self.output))
        if sorted(self.permutation) != list(range(rank)):
            raise self.error(f"expected a permutation of {rank} dimensions, but got {list(self.permutation)}")
        return [self.permutation.index(axis) for axis in range(rank)]


class Broadcast(Rearranging, name="linalg.broadcast"):
    """Repeats its input along the output's `dimensions`."""

    dimensions = attribute(I64ArrayKind)
    result_name, axes_key = "broadcasted", "dimensions"

    @property
    def input_axes(self) -> Sequence[int]:
        return _other_axes(self, self.dimensions, len(shape_of(self.output)))
