"""Says for each dimension of the `scf.parallel` loops which processors are to run it.

    scf.parallel (%i, %j) = ... { scf.parallel (%k) = ... { ... } }

becomes

    scf.parallel (%i, %j) = ... {
      scf.parallel (%k) = ... { ... } {mapping = [#gpu.loop_dim_map<processor = thread_x, ...>]}
    } {mapping = [#gpu.loop_dim_map<processor = block_x, ...>, #gpu.loop_dim_map<processor = block_y, ...>]}

An outermost loop goes to blocks, and those directly inside it to threads. Deeper loops, and dimensions after the third,
are sequential. A loop that has a mapping keeps it. `--convert-parallel-loops-to-gpu` then makes the launches.
"""

from typing import Annotated, Literal

from pyopt.dialects import gpu, scf
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter

Policy = Literal["outermost-first", "innermost-first"]


@define_pass(title="GpuMapParallelLoopsPass", parallel=True)
def gpu_map_parallel_loops(
    op: Op, *, mapping_policy: Annotated[Policy, "Which dimension of a loop goes to x."] = "outermost-first"
) -> None:
    for loop in op.walk(scf.Parallel):
        if not loop.enclosing(scf.Parallel):
            _map(loop, ["block", "thread"], mapping_policy)


def _map(loop: scf.Parallel, levels: list[str], policy: Policy) -> None:
    if gpu.MAPPING in loop.attributes:
        return
    rank, identity = len(loop.step), AffineMap.identity(1)
    processors = [f"{level}_{axis}" for level in levels[:1] for axis in gpu.DIMENSIONS[:rank]]
    processors = processors if policy == "outermost-first" else processors[::-1]
    processors += ["sequential"] * (rank - len(processors))
    mapping = ArrayAttr(tuple(gpu.LoopDimMap(processor, identity, identity) for processor in processors))
    Rewriter(loop).set_attribute(loop, gpu.MAPPING, mapping)
    for inner in loop.body.entry:
        if isinstance(inner, scf.Parallel):
            _map(inner, levels[1:], policy)
