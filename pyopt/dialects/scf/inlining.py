"""Moves the regions of scf ops into the region around them."""

from collections.abc import Iterable, Sequence

from pyopt.dialects import cf
from pyopt.dialects.scf.ops import Yield
from pyopt.dialects.scf.parallel import Parallel
from pyopt.dialects.scf.regions import ExecuteRegion
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter


def split_after(op: Op) -> Block:
    """Moves all that follows `op` to a new block."""
    return op.block.split_before(op.next) if op.next else op.block.region.insert(Block(), after=op.block)


def receive_results(op: Op, block: Block) -> list[Value]:
    """Gives `block` an argument for each result of `op`."""
    return [block.add_argument(result.type, op.location) for result in op.results]


def yield_to(target: Block, region: Region, rewriter: Rewriter) -> None:
    """Makes each `scf.yield` of the region a jump to `target`."""
    for block in region.blocks:
        if isinstance(terminator := block.last, Yield):
            rewriter.replace(terminator, cf.Br(terminator.values, target=target, location=terminator.location))


def replace_by_blocks(
    op: Op, jump: Op, regions: Iterable[Region], results: Sequence[Value], rewriter: Rewriter
) -> None:
    """Replaces the last op of a block by `jump`, and puts the blocks of its regions behind that block."""
    block, outer = op.block, op.block.region
    moved = [inner for region in regions for inner in region.take().blocks]
    for inner in moved:
        inner.parent = outer
    position = outer.position(block) + 1
    outer.blocks[position:position] = moved
    rewriter.start_at(op)
    rewriter.add(jump)
    rewriter.replace(op, results)


def inline_blocks(op: ExecuteRegion, rewriter: Rewriter) -> None:
    rest = split_after(op)
    yield_to(rest, op.body, rewriter)
    replace_by_blocks(op, cf.Br(target=op.body.entry), op.regions, receive_results(op, rest), rewriter)


def inline_trip(op: Parallel, point: Sequence[Value], totals: Sequence[Value], rewriter: Rewriter) -> list[Value]:
    """Moves the body to the insertion point as the trip at `point`, and gives `totals` with that trip reduced in."""
    reduce = op.terminator
    rewriter.inline(op.body.entry, point)
    reductions = zip(reduce.regions, totals, reduce.operands, strict=True)
    results = [rewriter.inline_body(region.entry, [total, value])[0] for region, total, value in reductions]
    rewriter.erase(reduce)
    return results
