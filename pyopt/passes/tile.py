"""Splits ops into tiles, and can share these out among workgroups and stage them in workgroup memory.

With `sizes=8,32 distribute=workgroups promote=0`,

    linalg.matmul ins(%a, %b : memref<64x16xf32>, memref<16x96xf32>) outs(%c : memref<64x96xf32>)

becomes, with 3 by 8 workgroups of 32 by 8 invocations recorded on the function,

    %staged = memref.alloc() : memref<8x16xf32, #gpu.address_space<workgroup>>
    scf.for %i = %block_id_y_times_8 to %c64 step %grid_dim_y_times_8 {
      scf.for %j = %block_id_x_times_32 to %c96 step %grid_dim_x_times_32 {
        %rows = memref.subview %a[%i, 0] [8, 16] [1, 1]
        %columns = memref.subview %b[0, %j] [16, 32] [1, 1]
        %part = memref.subview %c[%i, %j] [8, 32] [1, 1]
        linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"} ins(%rows) outs(%staged)
        linalg.matmul {__internal_linalg_transform__ = "workgroup"} ins(%staged, %columns) outs(%part)
      }
    }

It takes linalg ops, `linalg_ext` ops and `tensor.insert_slice`. The sizes go with an op's
loops, outermost first. A missing size or 0 leaves a loop whole, and the last tile may be smaller.

A tiled linalg reduction is a sequential loop. Each element accumulates in its old order if no reduction
loop but the outermost is tiled. Otherwise the order changes: floats may round differently, and an op
that isn't a plain sum, product, minimum or the like is refused.

`distribute` takes public functions on memrefs. An op's last three tiled loops with independent trips go to
z, y and x. Ops that aren't tiled run in the first workgroup, and ops that share a written buffer must tile
it alike. The result is right on a grid once `--iree-codegen-convert-to-gpu` has mapped the tiles.

The pass also folds ops, and removes unused ones, in each function that it changes.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from pyopt.analysis.aliasing import Aliasing
from pyopt.editions.names import meanings
from pyopt.ir import registry
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.legality import check_not_permuted_in_place
from pyopt.transforms.tiling import tile as tile_op
from pyopt.transforms.tiling.grid import tile_for_workgroups
from pyopt.transforms.tiling.promotion import promote as promote_operands


@define_pass(title="TilePass", reads_callers=True)
def tile(
    root: Op,
    *,
    sizes: Annotated[tuple[int, ...], "The tile size of each loop, outermost first."] = (),
    op: Annotated[str, "The name of the ops to tile. By default, all that can be."] = "",
    distribute: Annotated[Literal["none", "workgroups"], "Who the tiles are shared out among."] = "none",
    promote: Annotated[tuple[int, ...], "The positions of the operands to copy to workgroup memory."] = (),
) -> None:
    kinds = _kinds_named(op) if op else (Tileable,)
    for function in launch.public_functions(root) if distribute == "workgroups" else root.walk(FunctionLike):
        ops = function.walk(Tileable)
        chosen = [it for it in ops if isinstance(it, kinds)]
        if not chosen:
            continue
        _check_promotable(chosen, promote)
        if distribute == "workgroups":
            nests = tile_for_workgroups(function, {it: sizes if isinstance(it, kinds) else () for it in ops})
        else:
            for it in chosen if any(sizes) else ():
                check_not_permuted_in_place(it, Aliasing.of(function))
            nests = {it: tile_op(it, sizes) for it in reversed(chosen)}  # inner ops first, as tiling copies regions
        for tiled in (nests[it].op for it in chosen):
            if isinstance(tiled, Tileable):
                promote_operands(tiled, _memrefs_among(tiled, promote))
        apply_greedily(function)


def _kinds_named(name: str) -> tuple[type[Op], ...]:
    """The name may be that of any edition."""
    found = [registry.find_op(meaning.name) for meaning in meanings(name)]
    kinds = tuple(kind for kind in found if kind and issubclass(kind, Tileable))
    if not kinds:
        raise UsageError(f"option 'op' of pass 'tile' takes an op that can be tiled, like linalg.matmul, not '{name}'")
    return kinds


def _memrefs_among(op: Op, positions: Sequence[int]) -> list[int]:
    return [at for at, type in enumerate(op.operand_types) if at in positions and isinstance(type, MemRefType)]


def _check_promotable(ops: Sequence[Tileable], positions: Sequence[int]) -> None:
    """A position needn't suit every op, so that a fill can be tiled along with a matmul. It must suit one."""
    for position in positions:
        if not any(_memrefs_among(op, [position]) for op in ops):
            raise ops[-1].error(f"has no memref as operand #{position}, so there is nothing to promote")
