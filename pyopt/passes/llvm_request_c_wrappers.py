"""Asks for a wrapper for C around each function, which `--convert-func-to-llvm` then makes.

    func.func @f(%m: memref<?xf32>)

becomes

    func.func @f(%m: memref<?xf32>) attributes {llvm.emit_c_interface}
"""

from pyopt.conversions.llvm.c_interface import C_INTERFACE
from pyopt.dialects import func
from pyopt.ir.attributes import UNIT
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="LLVMRequestCWrappersPass")
def llvm_request_c_wrappers(function: func.Func) -> None:
    Rewriter().set_attribute(function, C_INTERFACE, UNIT)
