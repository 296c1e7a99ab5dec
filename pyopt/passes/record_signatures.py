"""Notes the type of each public function in an attribute, so that `pyopt-run` can call it once it is lowered.

    func.func @f(%t: tensor<?xf32>) -> f32

becomes

    func.func @f(%t: tensor<?xf32>) -> f32 attributes {pyopt.signature = (tensor<?xf32>) -> f32}

LLVM's pointers don't say what they point to, so the lowered type alone would not do. A function that already has the
attribute keeps it.
"""

from pyopt.dialects import func
from pyopt.ir.attributes import TypeAttr
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter

SIGNATURE = "pyopt.signature"


@define_pass(title="RecordSignatures")
def record_signatures(function: func.Func) -> None:
    assert isinstance(function, func.Func)
    if function.is_public and SIGNATURE not in function.attributes:
        Rewriter().set_attribute(function, SIGNATURE, TypeAttr(function.signature))
