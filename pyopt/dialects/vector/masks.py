"""Masks, and the op that puts one on another op."""

from typing import Self

from pyopt.dialects.vector.memory import Gather
from pyopt.dialects.vector.products import Contract, OuterProduct
from pyopt.dialects.vector.reductions import MultiReduction, Reduction
from pyopt.dialects.vector.shapes import UNIT_DIM, Dim, MaskVector, dense_since, dims_of, vector_of
from pyopt.dialects.vector.transfers import Transfer, TransferRead
from pyopt.editions import Change
from pyopt.ir.constraints import I1, AnyVector, Index
from pyopt.ir.fields import attribute, operand, optional_operand, region, result, variadic_operand, variadic_result
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, RecursiveEffects, Terminator
from pyopt.ir.types import Type, i1, spell_types
from pyopt.syntax.attributes.constraints import I64ArrayKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

MASK_REGIONS = Change("2022-10-10", "vector.mask")
DENSE_MASK_SIZES = Change("2024-07-29", "the sizes of vector.constant_mask as a dense array")


class PrefixMask(Op, traits=(Pure,)):
    """A mask that is set in a box at the origin."""

    result: Value[VectorType]

    @property
    def dims(self) -> tuple[Dim, ...]:
        """The dimensions that the sizes refer to. A mask of rank 0 counts as one lane."""
        return dims_of(self.result.type) or (UNIT_DIM,)


class CreateMask(PrefixMask, name="vector.create_mask"):
    """A mask that is set where each index is below its size. A size may be negative, or exceed the dimension."""

    sizes = variadic_operand(Index)
    result = result(AnyVector.of(I1))
    syntax = "$sizes attr-dict `:` type($result)"

    def verify(self) -> None:
        if len(self.sizes) != len(self.dims):
            raise self.error("must specify an operand for each result vector dimension")


class ConstantMask(PrefixMask, name="vector.constant_mask"):
    """A mask that is set where each index is below its fixed size."""

    sizes = attribute(dense_since(DENSE_MASK_SIZES, I64ArrayKind), "mask_dim_sizes")
    result = result(AnyVector.of(I1))
    syntax = "$sizes attr-dict `:` type($result)"

    def verify(self) -> None:
        if len(self.sizes) != len(self.dims):
            raise self.error("must specify a size for each result vector dimension")
        for size, dim in zip(self.sizes, self.dims, strict=True):
            if not 0 <= size <= dim.size:
                raise self.error(f"size {size} is out of bounds of a dimension of {dim}")
            if dim.scalable and size not in (0, dim.size):
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(self.sizes) and not all(self.sizes):
            raise self.error("expected all sizes to be zero if one is")


class Yield(Op, name="vector.yield", traits=(Pure, Terminator), since=MASK_REGIONS):
    """Gives the results of a `vector.mask`."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"


def expected_mask_type(op: Op) -> Type | None:
    """The type of the mask that `vector.mask` needs for an op, if the op can be masked at all."""
    match op:
        case Transfer():
            return op.mask_type
        case Contract():
            return vector_of(op.loop_dims, i1)
        case Reduction() | MultiReduction():
            return op.source.type.with_element(i1)
        case OuterProduct() | Gather():
            return op.result.type.with_element(i1)
    return None


class Mask(Op, name="vector.mask", traits=(RecursiveEffects,), since=MASK_REGIONS):
    """Runs one op on the lanes at which a mask is set. The other lanes of the result come from `passthru`."""

    mask = operand(MaskVector)
    passthru = optional_operand()
    outputs = variadic_result()
    body = region("one")

    @classmethod
    def around(cls, op: Op, mask: Value) -> Self:
        """Masks a detached op."""
        body = Block()
        body.insert(op)
        body.insert(Yield(op.results))
        return cls(mask, outputs=op.result_types, body=Region(body))

    @property
    def masked(self) -> Op | None:
        """The op in the body, unless that only yields."""
        return self.body.entry.terminator.prev

    @classmethod
    def read(cls, reader: Reader) -> Op:
        mask = reader.read_use()
        passthru = reader.read_use() if reader.accept(",") else None
        body, attributes = reader.read_region(), reader.accept_attributes()
        mask_type, types = reader.read_colon_type(), reader.accept_arrow_types()
        if passthru and not types:
            raise reader.error("expects a result if passthru operand is provided", reader.op_pos)
        block = body.entry if body.blocks else body.insert(Block())
        if not isinstance(block.last, Yield):
            block.insert(Yield(block.last.results if block.last else (), location=reader.location(reader.op_pos)))
        operands = [reader.resolve(mask, mask_type)]
        if passthru:
            operands.append(reader.resolve(passthru, types[0]))
        return cls.create(operands, types, attributes, [body])

    def write(self, printer: Printer) -> str:
        inner = self.body.entry.ops[0]
        text = printer.op(inner).partition(" = ")[2] if inner.results else printer.op(inner)
        results = f" -> {spell_types(self.result_types)}" if self.results else ""
        types = f"{self.mask.type.text}{results}"
        return f" {printer.names(self.operands)} {{ {text} }}{printer.attributes(self)} : {types}"

    def verify(self) -> None:
        block = self.body.entry
        if block.arguments:
            raise self.error("region should have no arguments")
        if not isinstance(block.last, Yield):
            raise self.error("expects a terminator within the mask region")
        if len(block.ops) > 2:
            raise self.error("expects only one operation to mask")
        if block.last.operand_types != self.result_types:
            raise self.error("expects its results to match the values that the mask region yields")
        if self.masked and self.masked.results != block.last.operands:
            raise self.error("expects the mask region to yield the results of the masked operation")

    def verify_regions(self) -> None:
        if not (masked := self.masked):
            return
        expected = expected_mask_type(masked)
        if not expected:
            raise self.error(f"can't mask '{masked.name}'")
        if self.mask.type is not expected:
            raise self.error(f"expects a '{expected}' mask for the maskable operation")
        if self.passthru and not isinstance(masked, TransferRead | Gather):
            raise self.error("doesn't expect a passthru argument for this maskable operation")
        if self.passthru and self.passthru.type is not masked.result.type:
            raise self.error("expects passthru type to match result type")


def is_masked(op: Op) -> bool:
    """Whether the op is the body of a `vector.mask`, where it does less than it says, and must stay alone."""
    return isinstance(op.parent_op, Mask)
