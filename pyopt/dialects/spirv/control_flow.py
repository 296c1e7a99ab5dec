"""Branches, and the regions that give them the structure that shaders must have."""

from collections.abc import Sequence

from pyopt.dialects.spirv.base import I32ListKind, InFunction, SpirvOp, SpirvValue, enclosing_function
from pyopt.dialects.spirv.enums import LoopControl, SelectionControl
from pyopt.editions.history import ALWAYS
from pyopt.ir.constraints import I1
from pyopt.ir.fields import attribute, operand, optional_attribute, region, successor, variadic_operand, variadic_result
from pyopt.ir.graph import Block, Region
from pyopt.ir.interfaces.calls import InliningHost, ReturnLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import HasParent, Pure, Terminator
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Branch(SpirvOp, name="spirv.Branch", traits=(Pure, Terminator, InFunction)):
    """Jumps to a block."""

    arguments = variadic_operand(SpirvValue)
    target = successor("arguments")
    syntax = "$target (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"


class BranchConditional(SpirvOp, name="spirv.BranchConditional", traits=(Pure, Terminator, InFunction)):
    """Jumps to one of two blocks."""

    condition = operand(I1)
    true_arguments = variadic_operand(SpirvValue)
    false_arguments = variadic_operand(SpirvValue)
    branch_weights = optional_attribute(I32ListKind)
    true_target = successor("true_arguments")
    false_target = successor("false_arguments")
    syntax = """
        $condition (custom<weights>($branch_weights)^)? `,`
        $true_target (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
        $false_target (`(` $false_arguments^ `:` type($false_arguments) `)`)?
    """

    @staticmethod
    def read_weights(reader: Reader) -> Sequence[int]:
        return reader.read_list("[", reader.read_integer)

    def write_weights(self, printer: Printer) -> str:
        return f"[{', '.join(map(str, self.branch_weights or ()))}]"

    def verify(self) -> None:
        if self.branch_weights is not None and not (len(self.branch_weights) == 2 and any(self.branch_weights)):
            raise self.error("must have exactly two branch weights, not both zero")


class _Leave(SpirvOp, ReturnLike, traits=(Pure, Terminator, InFunction)):
    def as_branch(self, target: Block) -> Op:
        return Branch(self.operands, target=target)

    def verify_in_context(self) -> None:
        function = enclosing_function(self)
        if function and self.operand_types != (expected := function.signature.results):
            found, wanted = (", ".join(map(str, types)) for types in (self.operand_types, expected))
            raise self.error(f"returns ({found}), but the enclosing function returns ({wanted})")


class Return(_Leave, name="spirv.Return"):
    """Leaves a function that has no result."""

    syntax = "attr-dict"


class ReturnValue(_Leave, name="spirv.ReturnValue"):
    """Leaves a function with its result."""

    value = operand(SpirvValue)
    syntax = "$value attr-dict `:` type($value)"


class Unreachable(SpirvOp, name="spirv.Unreachable", traits=(Terminator, InFunction)):
    """Ends a block that the program must never get to."""

    syntax = "attr-dict"

    def verify_in_context(self) -> None:
        if self.block.is_entry:
            raise self.error("cannot be used in reachable block")


class AssumeTrue(SpirvOp, name="spirv.KHR.AssumeTrue"):
    """States that a condition holds. If it doesn't, the behaviour is undefined."""

    condition = operand(I1)
    syntax = "$condition attr-dict"
    needs = ("ExpectAssumeKHR", "SPV_KHR_expect_assume")


class Merge(
    SpirvOp, name="spirv.mlir.merge", traits=(Pure, Terminator, HasParent("spirv.mlir.selection", "spirv.mlir.loop"))
):
    """Leaves a selection or loop with its results. It is the only op of the last block."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"


class _Structured(SpirvOp, InliningHost, traits=(InFunction,)):
    outputs = variadic_result()
    body = region()

    def accepts_inlined(self, body: Region) -> bool:
        """More blocks would upset the roles that the blocks have by their order."""
        return len(body.blocks) == 1 and isinstance(body.entry.last, ReturnLike)

    def verify_regions(self) -> None:
        if not self.body.blocks:
            return
        *others, last = self.body.blocks
        if not isinstance(last.first, Merge):
            raise self.error("last block must be the merge block with only one 'spirv.mlir.merge' op")
        if any(isinstance(block.last, Merge) for block in others):
            raise self.error("should not have 'spirv.mlir.merge' op outside the merge block")
        if last.first.operand_types != self.result_types:
            raise self.error("result types do not match types yielded with 'spirv.mlir.merge'")
        self.verify_blocks(others)

    def verify_blocks(self, blocks: Sequence[Block]) -> None:
        """Checks the blocks before the merge block."""
        raise NotImplementedError


class Selection(_Structured, name="spirv.mlir.selection"):
    """A header block that branches, the blocks of the alternatives, and the merge block where they meet."""

    selection_control = attribute(SelectionControl.bare(), default="None", since=ALWAYS)
    syntax = "(`control` `(` $selection_control^ `)`)? (`->` type($outputs)^)? $body"

    def verify_blocks(self, blocks: Sequence[Block]) -> None:
        if not blocks:
            raise self.error("must have a selection header block")


class Loop(_Structured, name="spirv.mlir.loop"):
    """An entry block, the header, the body's blocks, the continue block that branches back, and the merge block."""

    loop_control = attribute(LoopControl.bare(), default="None", since=ALWAYS)
    syntax = "(`control` `(` $loop_control^ `)`)? (`->` type($outputs)^)? $body"

    def verify_blocks(self, blocks: Sequence[Block]) -> None:
        if len(blocks) < 3:
            raise self.error("must have an entry block, a header block and a continue block before the merge block")
        entry, header, *_, continuing = blocks
        if not isinstance(entry.first, Branch) or entry.first.target is not header:
            raise self.error("entry block must only have one 'spirv.Branch' op to the second block")
        if header not in continuing.successors:
            raise self.error("second to last block must be the loop continue block that branches to the header")
        if any(header in block.successors for block in blocks[1:-1]):
            raise self.error("can only have the entry and loop continue block branching to the loop header block")
