"""The options of `--tile-to-workgroups`. The pipelines pass them on, and load that pass only if they run it."""

from typing import Annotated

WorkgroupTile = Annotated[tuple[int, ...], "The results of one workgroup, along the last parallel loops."]
InvocationTile = Annotated[tuple[int, ...], "The results of one invocation, along the last parallel loops."]
Promote = Annotated[bool, "Stage the inputs that invocations share in workgroup memory."]
ReductionTile = Annotated[int, "How many trips of the outermost reduction loop are staged at a time."]
TallTiles = Annotated[bool, "By default, give an invocation 16 by 16 results of a large contraction."]
Schedule = Annotated[str, "A file with a transform script that compiles some kernels."]
ScheduledKernels = Annotated[tuple[str, ...], "The kernels that the script compiles. A single one needs no name."]
