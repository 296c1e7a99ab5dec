"""Forgets the location of every op and block argument.

    %sum = arith.addi %x, %y : i32 loc("kernel.c":3:12)

becomes

    %sum = arith.addi %x, %y : i32 loc(unknown)

Errors of later passes then have no place in the file.
"""

from pyopt.ir.graph import Argument
from pyopt.ir.locations import UnknownLocation
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="StripDebugInfoPass")
def strip_debuginfo(root: Op) -> None:
    for op in root.walk():
        op.location = UnknownLocation()
        for argument in [it for region in op.regions for block in region.blocks for it in block.arguments]:
            assert isinstance(argument, Argument)
            argument.location = UnknownLocation()
