"""Which values of a region are still needed when a block begins."""

from pyopt.ir.graph import Block, Region, Value


def live_in(region: Region) -> dict[Block, list[Value]]:
    """For each block, the values of the region's other blocks that it or a later one uses, in the text's order."""
    live: dict[Block, list[Value]] = {block: [] for block in region.blocks}
    if len(region.blocks) < 2:
        return live
    predecessors = region.predecessors()
    homes = {op: block for block in region.blocks for op in block.walk()}
    for block in region.blocks:
        for value in [*block.arguments, *(result for op in block for result in op.results)]:
            seen, pending = {block}, [homes[user] for user in value.users]
            while pending:
                if (current := pending.pop()) not in seen:
                    seen.add(current)
                    live[current].append(value)
                    pending += predecessors[current]
    return live
