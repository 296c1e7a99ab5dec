"""Lowers `scf.for`, `scf.while` and `scf.if` to SPIR-V, and the ops of arith, func, index and memref with them.

    %r = scf.if %c -> f32 { scf.yield %a : f32 } else { scf.yield %b : f32 }

becomes

    %variable = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
      ...
    }
    %r = spirv.Load "Function" %variable : f32

A loop without trips gives its initial values. With `exact=false` its results are undefined, as with mlir-opt.
"""

from pyopt.conversions.spirv import arith, func, index, memref, scf
from pyopt.conversions.spirv.conversion import Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.ir.traits import SymbolTable
from pyopt.rewrite.passes import define_pass


@define_pass(title="SCFToSPIRV")
def convert_scf_to_spirv(op: Op, *, exact: Exact = True, use_64bit_index: WideIndex = False) -> None:
    patterns = [*scf.patterns(in_variables=True), *arith.PATTERNS, *index.PATTERNS, *memref.PATTERNS]
    if op.has(SymbolTable):  # a function alone can't change its signature
        patterns += func.PATTERNS
    convert_to_spirv(op, ["scf", "arith", "func", "index", "memref"], patterns, TypeOptions(exact, use_64bit_index))
