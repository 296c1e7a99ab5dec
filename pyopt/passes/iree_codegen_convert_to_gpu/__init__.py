"""Maps the linalg ops of each public function to the invocations of a GPU grid.

    func.func @clear(%out: memref<100xf32>, %zero: f32) {
      linalg.fill ins(%zero : f32) outs(%out : memref<100xf32>)

becomes, with 4 workgroups of 32 invocations recorded on the function,

      %id = arith.addi %first_of_workgroup, %thread_id_x : index
      %inside = arith.cmpi slt, %id, %c100 : index
      scf.if %inside {
        memref.store %zero, %out[%id] : memref<100xf32>
      }

What happens to an op depends on its attribute `__internal_linalg_transform__`, its marker:

- Without one, a copy, fill or generic is the whole dispatch. Each point of its outer parallel loops goes
  to one invocation of the grid. A function may hold one such op.
- With one, the op is a tile. Its first three parallel loops go to the invocations of one workgroup: one
  iteration each under an `scf.if`, or cyclically if the workgroup may be smaller than the tile. Inside
  a `hal.executable` whose function states no workgroup size, the workgroup must cover the tile.
- A `linalg_ext` op must be marked. Only its independent loops are shared out, so the rows of a scatter
  keep their order.
- A copy marked `copy_to_workgroup_memory` is flattened and shared among all of the workgroup.

A barrier follows each op that touches workgroup memory, and separates tiles that pass data between
invocations. Any `scf.parallel` that is left becomes a nest of `scf.for`. Every other op runs in every
invocation, so it is an error if one writes shared memory, or reads what other workgroups write. So is a call
to a mapped function. The design is that of IREE's pass of the same name.
"""

from typing import Annotated

from pyopt.dialects import linalg, scf, tensor
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.passes.iree_codegen_convert_to_gpu.dispatches import map_to_grid
from pyopt.passes.iree_codegen_convert_to_gpu.tiles import map_to_workgroup
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError
from pyopt.transforms.linalg_loops import outer_parallel_loops
from pyopt.transforms.loops.lowering import serialize
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.accesses import Share
from pyopt.transforms.mapping.legality import check_grid
from pyopt.transforms.mapping.markers import COPY_TO_WORKGROUP_MEMORY, MARKER, WORKGROUP, marker_of


@define_pass(title="ConvertToGPUPass", reads_callers=True)
def iree_codegen_convert_to_gpu(
    root: Op,
    *,
    linalg_on_tensors: Annotated[
        bool, "Distribute all tiles cyclically, and count an executable's workgroups from its workload."
    ] = False,
    any_size: Annotated[bool, "Distribute tiles and copies so that a smaller workgroup is right too."] = False,
) -> None:
    for function in launch.public_functions(root):
        if len(function.body.blocks) > 1:
            raise function.error("is an unhandled dispatch function with multiple blocks")
        ops = _ops_to_map(function)
        tiles = [op for op in ops if marker_of(op) is not None]
        dispatches = [op for op in ops if marker_of(op) is None and isinstance(op, linalg.Structured)]
        _check_one_dispatch(function, dispatches, tiles)
        if dispatches:
            check_grid(function, list(map(_share, ops)))
        for op in dispatches:
            map_to_grid(function, op, from_workload=linalg_on_tensors)
        if tiles:
            map_to_workgroup(function, tiles, always_cyclic=linalg_on_tensors, any_size=any_size)
        for loop in function.walk(scf.Parallel):
            serialize(loop)
        if ops:
            launch.state_distinct_buffers(function)


def _ops_to_map(function: FunctionLike) -> list[Tileable]:
    """Checks that no linalg op will be left, apart from views."""
    ops: list[Tileable] = []
    for op in function.walk():
        if isinstance(op, linalg.Range) and not op.is_used:
            Rewriter(op).erase(op)
        elif isinstance(op, Tileable) and not isinstance(op, tensor.InsertSlice):
            if obstacle := _obstacle(op):
                raise _illegal(op, obstacle)
            ops.append(op)
        elif op.dialect == "linalg" and not isinstance(op, linalg.Reshape | linalg.Yield | linalg.Index):
            raise _illegal(op, "only structured ops can be mapped to a GPU")
    return ops


def _obstacle(op: Tileable) -> str | None:
    marker = marker_of(op)
    if op.has_tensors:
        return "it works on tensors, and only ops on memrefs can be mapped to a GPU"
    if op.enclosing(Tileable):
        return "it is nested in another linalg op"
    if marker is None and not isinstance(op, linalg.Copy | linalg.Fill | linalg.Generic | linalg.IndexedGeneric):
        return f'only copy, fill and generic ops are mapped untiled; tile it, or mark it {{{MARKER} = "{WORKGROUP}"}}'
    if isinstance(op, linalg.Copy) and marker not in (None, WORKGROUP, COPY_TO_WORKGROUP_MEMORY):
        return f"a copy may be marked only '{WORKGROUP}' or '{COPY_TO_WORKGROUP_MEMORY}'"
    return None


def _illegal(op: Op, reason: str) -> CompileError:
    return CompileError(op.location, f"failed to legalize operation '{op.written_name}': {reason}", op=op)


def _check_one_dispatch(function: FunctionLike, dispatches: list[linalg.Structured], tiles: list[Tileable]) -> None:
    """Workgroups can't wait for each other, so an op that takes the whole grid must be alone."""
    in_executable = launch.in_executable(function)
    if (
        dispatches
        and not in_executable
        and (launch.uses_workgroup_ids(function) or launch.uses_invocation_ids(function))
    ):
        raise dispatches[0].error(
            "would take the whole grid, in a function that asks for its place in one already; "
            f'if it is one workgroup\'s tile, mark it {{{MARKER} = "{WORKGROUP}"}}'
        )
    others = [*dispatches[1:], *([] if in_executable else tiles)]
    if dispatches and others:
        error = others[0].error("can't share a function with an unmarked op, which sets the workgroup count")
        raise error.note(dispatches[0].location, "give this op a function of its own")


def _share(op: Tileable) -> Share:
    """A dispatch is flattened, so its points line up with no other op's: each of its axes gets a size of its own."""
    return Share(op, [(loop, -1) for loop in outer_parallel_loops(op)] if marker_of(op) is None else None)
