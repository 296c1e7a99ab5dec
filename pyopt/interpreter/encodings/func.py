"""Calls, whose callee is encoded in their place."""

from collections.abc import Sequence

from pyopt.dialects import func
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Symbolic
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding
from pyopt.ir.graph import types_of
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike


def call(op: CallLike, frame: Frame) -> Sequence[Symbolic]:
    callee = frame.run.symbols.lookup(op, op.called) if op.called else None
    if not isinstance(callee, FunctionLike) or types_of(op.call_arguments) != callee.signature.inputs:
        raise NoEncoding("has no encoding unless it names a function, and passes what that declares")
    is_annotated = any(key in it.attributes for it in (op, callee) for key in ("arg_attrs", "res_attrs"))
    if is_annotated and not frame.run.is_original:
        raise NoEncoding("has attributes on its arguments or results, whose promises have no encoding")
    return frame.call(callee, frame.all(op.call_arguments))


declare_encoding(call, func.Call)
