"""Turns text of any earlier edition into MLIR 22 that computes the same.

    %row = subview %m[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
    %v = splat %x : vector<4xf32>

becomes

    %row = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %v = vector.broadcast %x : f32 to vector<4xf32>

Passes before it see the input's edition. Passes after it, the verifier and the printer see MLIR 22, so it
runs on the top-level op only. An op that has no successor is an error. IREE's own ops stay as they are.
The successor of `linalg.conv` adds its products in another order, so its floats may round differently.
"""

from pyopt.editions import LATEST, current_edition, switch_edition
from pyopt.ir.operation import Op
from pyopt.passes.upgrade.values import upgrade_types_and_attributes
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.upgrading import Upgrader

_IREE_DIALECTS = ("flow", "hal", "iree", "linalg_ext", "shapex", "util")


@define_pass(title="Upgrade", reorders=True)
def upgrade(op: Op) -> None:
    if op.parent:
        raise op.error("can't be upgraded alone; run 'upgrade' on the top-level op")
    upgrader = Upgrader(current_edition())
    switch_edition(LATEST)
    upgrader.run(op)
    for nested in op.walk():
        if nested.until and nested.dialect not in _IREE_DIALECTS:
            raise nested.error(f"has no counterpart in MLIR 22: on {nested.until.date}, {nested.until.summary}")
        upgrade_types_and_attributes(nested)
