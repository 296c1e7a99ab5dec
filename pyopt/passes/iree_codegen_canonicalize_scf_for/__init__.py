"""Makes loops carry vectors in a cheaper form: without casts around each trip, and packed into whole registers.

A value that the body first converts, and converts back just to yield it, is carried in the inner type:

    %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x4xf32>) {
      %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
      %sum = arith.addf %in, %x : vector<4xf32>
      %out = vector.shape_cast %sum : vector<4xf32> to vector<1x4xf32>
      scf.yield %out : vector<1x4xf32>
    }

becomes

    %first = vector.shape_cast %init : vector<1x4xf32> to vector<4xf32>
    %last = scf.for %i = %lb to %ub step %s iter_args(%acc = %first) -> (vector<4xf32>) {
      %sum = arith.addf %acc, %x : vector<4xf32>
      scf.yield %sum : vector<4xf32>
    }
    %r = vector.shape_cast %last : vector<4xf32> to vector<1x4xf32>

The conversions are `vector.shape_cast`, `builtin.unrealized_conversion_cast`, and `vector.extract` with
`vector.broadcast`. That last pair forgets lanes, so it moves only if the body reads one position, whose
indices are the induction variable or come from outside, and if one of these holds:

- constant bounds show that the loop runs at least once;
- the initial value is a broadcast or a splat;
- the result is only read at that same, static position.

A pair of casts between numbers of different widths moves only if the inner type is the narrower one, and the loop
runs at least once.

Then vectors of narrow elements are carried as `vector.bitcast`s of themselves. `pack` says which:

- `i32`: those of over 4 elements whose width is a power of two up to 128 bits, as a flat vector of `i32`,
  or as one narrower integer. Scalable vectors and vectors of `index` have no fixed width, and stay.
- `f32`: only `vector<8xf16>`, as `vector<4xf32>`.
- `none`: none.
- `auto`: `f32` if the input is spelled as before October 2023, when IREE changed the rule, and otherwise `i32`.

A vector stays as it is if an op of the function may put poison into it, such as `ub.poison` or one with the flag
`nsw` or `nnan`. In a packed word, the poison of one lane would spoil the others.

The pass also folds ops and removes dead ones. It never drops a carried value or merges equal ops.
"""

from typing import Annotated, Literal

from pyopt.dialects import scf
from pyopt.editions import Change
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.passes.iree_codegen_canonicalize_scf_for.packing import pack_as_f32, pack_as_i32
from pyopt.passes.iree_codegen_canonicalize_scf_for.unwrapping import carry_inner_values
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.options import auto
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import PatternSet
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.rewrite.rewriter import Rewriter

INTEGER_PACKING = Change("2023-10-20", "IREE packs carried vectors into integers")

_UNWRAPPING = PatternSet([carry_inner_values])


@define_pass(title="ForOpCanonicalizationPass")
def iree_codegen_canonicalize_scf_for(
    function: FunctionLike,
    *,
    pack: Annotated[Literal["i32", "f32", "none"], "What small carried vectors are packed into."] = auto(
        INTEGER_PACKING, before="f32", since="i32"
    ),
    as_of: AsOf = AS_OF_THE_INPUT,
) -> None:
    with rules_as_of(as_of):
        apply_greedily(function, _UNWRAPPING)  # to the end, since packing would hide the conversions
        packing = pack_as_i32 if pack == "i32" else pack_as_f32
        packed = [loop for loop in function.walk(scf.For) if pack != "none" and packing.apply(loop, Rewriter())]
        if packed:
            apply_greedily(function)
