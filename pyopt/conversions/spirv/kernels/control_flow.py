"""Loops and conditions. SPIR-V has them as blocks and branches, inside a region that records their structure."""

from collections.abc import Iterable, Sequence

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import scf, spirv
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def for_loop(op: scf.For, rewriter: SpirvRewriter) -> Outcome:
    """The header tests the counter, and the last block before the merge steps it."""
    lower, upper, step, *inits = rewriter.converted_all(op.operands)
    types = passed_types(rewriter, op.result_types)
    entry, header, body, continuing, merge = Block(), Block([lower.type, *types]), Block(), Block(types), Block()
    loop = rewriter.add(spirv.Loop(outputs=types, body=Region(entry, header, body, continuing, merge)))
    counter, *carried = header.arguments
    rewriter.move_to(entry).add(spirv.Branch([lower, *inits], target=header))
    less_than = spirv.ULessThan if op.unsigned else spirv.SLessThan
    goes_on = rewriter.move_to(header).value(less_than(counter, upper))
    rewriter.add(spirv.BranchConditional(goes_on, (), (), true_target=body, false_target=merge))
    yielded = _inline(rewriter.move_to(body), op.body, header.arguments)
    rewriter.add(spirv.Branch(yielded, target=continuing))
    stepped = rewriter.move_to(continuing).value(spirv.IAdd(counter, step))
    rewriter.add(spirv.Branch([stepped, *continuing.arguments], target=header))
    rewriter.move_to(merge).add(spirv.Merge(carried))
    return loop.results


@lowering
def while_loop(op: scf.While, rewriter: SpirvRewriter) -> Outcome:
    inits = rewriter.converted_all(op.inits)
    carried_types, types = passed_types(rewriter, op.operand_types), passed_types(rewriter, op.result_types)
    entry, header, body, continuing, merge = Block(), Block(carried_types), Block(types), Block(), Block(types)
    loop = rewriter.add(spirv.Loop(outputs=types, body=Region(entry, header, body, continuing, merge)))
    rewriter.move_to(entry).add(spirv.Branch(inits, target=header))
    goes_on, *passed = _inline(rewriter.move_to(header), op.before, header.arguments)
    rewriter.add(spirv.BranchConditional(goes_on, passed, passed, true_target=body, false_target=merge))
    yielded = _inline(rewriter.move_to(body), op.after, body.arguments)
    rewriter.add(spirv.Branch((), target=continuing))
    rewriter.move_to(continuing).add(spirv.Branch(yielded, target=header))
    rewriter.move_to(merge).add(spirv.Merge(merge.arguments))
    return loop.results


@lowering
def condition(op: scf.If, rewriter: SpirvRewriter) -> Outcome:
    holds, types = rewriter.converted(op.condition), passed_types(rewriter, op.result_types)
    regions = [region for region in op.regions if region.blocks]
    header, branches, merge = Block(), [Block() for _ in regions], Block(types)
    selection = rewriter.add(spirv.Selection(outputs=types, body=Region(header, *branches, merge)))
    then, otherwise = branches[0], branches[1] if len(branches) > 1 else merge
    rewriter.move_to(header).add(spirv.BranchConditional(holds, (), (), true_target=then, false_target=otherwise))
    for branch, region in zip(branches, regions, strict=True):
        yielded = _inline(rewriter.move_to(branch), region, ())
        rewriter.add(spirv.Branch(yielded, target=merge))
    rewriter.move_to(merge).add(spirv.Merge(merge.arguments))
    return selection.results


def passed_types(rewriter: SpirvRewriter, types: Iterable[Type]) -> list[Type]:
    """The converted types of values that are passed to a block or a function."""
    converted = []
    for type in types:
        if isinstance(type, MemRefType):
            raise Refused("Vulkan can't pass a buffer on as a value")
        converted.append(rewriter.types.convert(type))
    return converted


def _inline(rewriter: SpirvRewriter, region: Region, arguments: Sequence[Value]) -> list[Value]:
    """Moves the region's ops to the insertion point, and gives what its terminator passed on."""
    terminator = region.entry.terminator
    rewriter.inline(region.entry, arguments)
    rewriter.erase(terminator)
    return rewriter.converted_all(terminator.operands)
