"""Values that are computed from specialization constants when the host builds a pipeline."""

from typing import Self

from pyopt.dialects.spirv.base import InFunction, SpirvOp
from pyopt.dialects.spirv.constants import Constant
from pyopt.dialects.spirv.globals import ReferenceOf
from pyopt.ir.fields import operand, region, result
from pyopt.ir.graph import Block, Region
from pyopt.ir.traits import HasParent, Pure, RecursiveEffects, Terminator
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.op_reader import read_generic_op
from pyopt.syntax.reading.reader import Reader

# The instructions that the specification allows as the opcode of an OpSpecConstantOp.
_WRAPPABLE = """
    SConvert UConvert FConvert SNegate Not IAdd ISub IMul UDiv SDiv UMod SRem SMod ShiftRightLogical
    ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor BitwiseAnd VectorShuffle CompositeExtract CompositeInsert
    LogicalOr LogicalAnd LogicalNot LogicalEqual LogicalNotEqual Select IEqual INotEqual ULessThan SLessThan
    UGreaterThan SGreaterThan ULessThanEqual SLessThanEqual UGreaterThanEqual SGreaterThanEqual
"""


class Yield(SpirvOp, name="spirv.mlir.yield", traits=(Pure, Terminator, HasParent("spirv.SpecConstantOperation"))):
    """Gives the result of the op that a `spirv.SpecConstantOperation` wraps."""

    value = operand()
    syntax = "attr-dict $value `:` type($value)"


class SpecConstantOperation(SpirvOp, name="spirv.SpecConstantOperation", traits=(RecursiveEffects, InFunction)):
    """One op on constants and specialization constants."""

    result = result()
    body = region("one")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        reader.expect("wraps")
        if not reader.peek('"'):
            raise reader.expected("an op in generic form")
        reader.depends_on_names()
        location, outer = reader.location(), (reader.kind, reader.op_pos)
        wrapped, block = read_generic_op(reader), Block()
        reader.kind, reader.op_pos = outer
        if len(wrapped.results) != 1:
            raise reader.error("expected the wrapped op to have one result", reader.op_pos)
        wrapped.location = location
        block.insert(wrapped)
        block.insert(Yield(wrapped.result, location=location))
        return cls(result=wrapped.result.type, body=Region(block), attributes=reader.accept_attributes())

    def write(self, printer: Printer) -> str | None:
        wrapped, *others = self.body.entry.ops
        if len(others) != 1 or others[0].operands != wrapped.results:  # it has been folded
            return None
        return f" wraps {printer.generic(wrapped)}{printer.attributes(self)}"

    def verify_regions(self) -> None:
        *wrapped, last = self.body.entry.ops
        if len(wrapped) > 1 or not isinstance(last, Yield) or last.value.type is not self.result.type:
            raise self.error("expected one op and a 'spirv.mlir.yield' of the result's type")
        for op in wrapped:
            if op.name.removeprefix("spirv.") not in _WRAPPABLE.split():
                raise self.error(f"can't wrap '{op.name}'")
            if not all(isinstance(it.owner, Constant | ReferenceOf | SpecConstantOperation) for it in op.operands):
                raise self.error("the operands of the wrapped op must be constants or specialization constants")
