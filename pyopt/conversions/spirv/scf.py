"""Loops and conditions. SPIR-V has them as blocks and branches, inside a region that records their structure."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

from pyopt.conversions.spirv.terms import is_widened
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import scf, spirv
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Outcome, Pattern


class _Exit:
    """How results leave a loop or a selection: through its merge block, or through variables as in mlir-opt."""

    def __init__(self, op: Op, rewriter: SpirvRewriter, in_variables: bool) -> None:
        types = passed_types(rewriter, op.result_types)
        self.rewriter, self.in_variables, self.types = rewriter, in_variables, [] if in_variables else types
        pointers = [spirv.PointerType(type, "Function") for type in types if in_variables]
        self.variables = [rewriter.value(spirv.Variable(storage_class="Function", result=it)) for it in pointers]

    def pass_on(self, values: Sequence[Value]) -> Sequence[Value]:
        """Gives what is left for a branch to pass to the merge block."""
        for variable, value in zip(self.variables, values, strict=False):
            self.rewriter.add(spirv.Store(variable, value))
        return values[: len(self.types)]

    def results_of(self, lowered: Op) -> Sequence[Value]:
        self.rewriter.move_to(lowered.block, lowered.next)
        return [self.rewriter.value(spirv.Load(variable)) for variable in self.variables] or lowered.results


def patterns(in_variables: bool = False) -> list[Pattern]:
    def with_exit(lower: Callable[[Any, SpirvRewriter, _Exit], Outcome], kind: type[Op]) -> Pattern:
        function = wraps(lower)(lambda op, rewriter: lower(op, rewriter, _Exit(op, rewriter, in_variables)))
        return Pattern(function, kinds=(kind,), takes_rewriter=True)

    return [with_exit(for_loop, scf.For), with_exit(while_loop, scf.While), with_exit(condition, scf.If)]


def for_loop(op: scf.For, rewriter: SpirvRewriter, exit: _Exit) -> Outcome:
    """The header tests the counter, and the last block before the merge steps it."""
    if is_widened(op.lower.type, rewriter) and rewriter.types.exact:
        raise Refused(f"the target lacks '{op.lower.type}', the type of its counter")
    lower, upper, step, *inits = rewriter.converted_all(op.operands)
    if rewriter.types.exact:  # mlir-opt leaves the results of a loop without trips undefined
        exit.pass_on(inits)
    entry, header, body, merge = Block(), Block(types_of([lower, *inits])), Block(), Block()
    loop = rewriter.add(spirv.Loop(outputs=exit.types, body=Region(entry, header, body, merge)))
    counter, *carried = header.arguments
    rewriter.move_to(entry).add(spirv.Branch([lower, *inits], target=header))
    less_than = spirv.ULessThan if op.unsigned else spirv.SLessThan
    goes_on = rewriter.move_to(header).value(less_than(counter, upper))
    rewriter.add(spirv.BranchConditional(goes_on, (), (), true_target=body, false_target=merge))
    yielded = _inline(rewriter.move_to(body), op.body, header.arguments)
    exit.pass_on(yielded)
    passed = _continue(rewriter, yielded, exit)
    rewriter.add(spirv.Branch([rewriter.value(spirv.IAdd(counter, step)), *passed], target=header))
    rewriter.move_to(merge).add(spirv.Merge(carried[: len(exit.types)]))
    return exit.results_of(loop)


def while_loop(op: scf.While, rewriter: SpirvRewriter, exit: _Exit) -> Outcome:
    inits = rewriter.converted_all(op.inits)
    header, body = (Block(passed_types(rewriter, types)) for types in (op.operand_types, op.result_types))
    entry, merge = Block(), Block(exit.types)
    loop = rewriter.add(spirv.Loop(outputs=exit.types, body=Region(entry, header, body, merge)))
    rewriter.move_to(entry).add(spirv.Branch(inits, target=header))
    goes_on, *passed = _inline(rewriter.move_to(header), op.before, header.arguments)
    rewriter.add(spirv.BranchConditional(goes_on, passed, exit.pass_on(passed), true_target=body, false_target=merge))
    yielded = _continue(rewriter, _inline(rewriter.move_to(body), op.after, body.arguments), exit)
    rewriter.add(spirv.Branch(yielded, target=header))
    rewriter.move_to(merge).add(spirv.Merge(merge.arguments))
    return exit.results_of(loop)


def _continue(rewriter: SpirvRewriter, yielded: Sequence[Value], exit: _Exit) -> Sequence[Value]:
    """Goes on in the loop's continue block. In mlir-opt's form, that is the body itself."""
    if exit.in_variables:
        return yielded
    continuing = rewriter.move_block(Block(types_of(yielded)), rewriter.block.region, after=rewriter.block)
    rewriter.add(spirv.Branch(yielded, target=continuing))
    rewriter.move_to(continuing)
    return continuing.arguments


def condition(op: scf.If, rewriter: SpirvRewriter, exit: _Exit) -> Outcome:
    holds, regions = rewriter.converted(op.condition), [region for region in op.regions if region.blocks]
    header, branches, merge = Block(), [Block() for _ in regions], Block(exit.types)
    selection = rewriter.add(spirv.Selection(outputs=exit.types, body=Region(header, *branches, merge)))
    then, otherwise = branches[0], branches[1] if len(branches) > 1 else merge
    rewriter.move_to(header).add(spirv.BranchConditional(holds, (), (), true_target=then, false_target=otherwise))
    for branch, region in zip(branches, regions, strict=True):
        passed = exit.pass_on(_inline(rewriter.move_to(branch), region, ()))
        rewriter.add(spirv.Branch(passed, target=merge))
    rewriter.move_to(merge).add(spirv.Merge(merge.arguments))
    return exit.results_of(selection)


def passed_types(rewriter: SpirvRewriter, types: Iterable[Type]) -> list[Type]:
    """The converted types of values that are passed to a block or a function."""
    converted = []
    for type in types:
        if isinstance(type, MemRefType) and not rewriter.types.passes_pointers:
            raise Refused("Vulkan can't pass a buffer on as a value")
        converted.append(rewriter.types.convert(type))
    return converted


def _inline(rewriter: SpirvRewriter, region: Region, arguments: Sequence[Value]) -> list[Value]:
    """Moves the region's ops to the insertion point, and gives what its terminator passed on."""
    terminator = region.entry.terminator
    rewriter.inline(region.entry, arguments)
    rewriter.erase(terminator)
    return rewriter.converted_all(terminator.operands)
