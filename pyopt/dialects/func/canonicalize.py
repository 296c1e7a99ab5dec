"""Patterns of the func dialect."""

from pyopt.dialects.func import Call, CallIndirect, Constant
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import canonicalization


@canonicalization
def call_of_known_function(op: CallIndirect) -> Op | None:
    match op.callee.owner:
        case Constant(value=name):
            return Call(op.arguments, callee=name.root, outputs=op.result_types)
    return None
