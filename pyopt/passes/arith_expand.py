"""Writes rounding divisions, minima, maxima and scaled casts with simpler ops of arith.

    %m = arith.maxsi %a, %b : i32

becomes

    %greater = arith.cmpi sgt, %a, %b : i32
    %m = arith.select %greater, %a, %b : i32

The options add the casts to and from some narrow floats, which become work on bits.

Results don't change, so three expansions are longer than mlir-opt's. `maximumf` and `minimumf` tell -0 from +0,
unless they have the flag `nsz`. A `truncf` to f8E8M0FNU rounds to the nearest, unless it says `toward_zero`, as the
one for a scale does. And the least f8E8M0FNU extends to 2^-127, not to 0.
"""

from typing import Annotated

from pyopt.dialects import arith
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, bf16
from pyopt.rewrite.conversion import ConversionTarget, apply_partial_conversion
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.expansions import arith as expansions
from pyopt.transforms.expansions import narrow_floats

_ALWAYS = [
    *expansions.ROUNDING_DIVISIONS,
    expansions.integer_extreme,
    expansions.float_extreme,
    expansions.scaled_extension,
    expansions.scaled_truncation,
]


@define_pass(title="ArithExpandOpsPass", parallel=True)
def arith_expand(
    op: Op,
    *,
    include_bf16: Annotated[bool, "Expand casts to and from bf16."] = False,
    include_f8e8m0: Annotated[bool, "Expand casts to and from f8E8M0FNU."] = False,
    include_f4e2m1: Annotated[bool, "Expand casts to and from f4E2M1FN."] = False,
) -> None:
    wanted: dict[Type, bool] = {bf16: include_bf16, expansions.SCALE: include_f8e8m0, narrow_floats.F4: include_f4e2m1}
    target = ConversionTarget().legal(Op).illegal(*[kind for pattern in _ALWAYS for kind in pattern.kinds])
    target.legal_if(arith.ExtF, lambda cast: not wanted.get(cast.source.type.scalar))
    target.legal_if(arith.TruncF, lambda cast: not wanted.get(cast.result.type.scalar))
    apply_partial_conversion(op, target, [*_ALWAYS, *narrow_floats.PATTERNS])
