"""Removes the casts that conversions left behind, where they cancel or are unused.

    %a = builtin.unrealized_conversion_cast %x : i32 to index
    %b = builtin.unrealized_conversion_cast %a : index to i32
    return %b : i32

becomes

    return %x : i32

A chain of any length cancels if it ends in the types that it began with. Other casts stay, with no error.
"""

from pyopt.dialects import builtin
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import reconcile_casts
from pyopt.rewrite.passes import define_pass


@define_pass(title="ReconcileUnrealizedCastsPass", parallel=True)
def reconcile_unrealized_casts(op: Op) -> None:
    reconcile_casts(op.walk(builtin.UnrealizedConversionCast))
