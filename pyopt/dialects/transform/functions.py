"""Ops that change signatures, or put a call in the place of other ops."""

from pyopt.dialects.transform.base import SIGNATURE, TransformOp, consumed
from pyopt.dialects.transform.types import OpHandle, ValueHandle
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, region, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoTerminator
from pyopt.syntax.attributes.constraints import I32ArrayKind, SymbolRefKind, UnitKind


class SignatureChange(TransformOp):
    module = consumed()
    function_name = attribute(SymbolRefKind)
    new_module = result(OpHandle)
    function = result(OpHandle)


class ReplaceFuncSignature(SignatureChange, name="transform.func.replace_func_signature"):
    """Reorders the arguments and results of a function. If it has calls, `adjust_func_calls` must be set."""

    args_interchange = attribute(I32ArrayKind)
    results_interchange = attribute(I32ArrayKind)
    adjust_func_calls = optional_attribute(UnitKind, default=False)
    syntax = (
        "$function_name `args_interchange` `=` $args_interchange `results_interchange` `=` $results_interchange"
        " `at` $module" + SIGNATURE
    )


class DeduplicateFuncArgs(SignatureChange, name="transform.func.deduplicate_func_args"):
    """Merges the arguments of a function for which its calls pass one value."""

    syntax = "$function_name `at` $module" + SIGNATURE


class CastShapeDynamicDims(Op, name="transform.type_conversion.tensor.cast_shape_dynamic_dims"):
    """Lets `cast_and_call` cast tensors: arguments to less static types or, with `ignore_dynamic_info`, to any."""

    ignore_dynamic_info = optional_attribute(UnitKind, default=False)
    syntax = "(`ignore_dynamic_info` $ignore_dynamic_info^)? attr-dict"


class CastAndCall(TransformOp, name="transform.func.cast_and_call", traits=(NoTerminator,)):
    """Calls a function on `inputs` before or after an op, and gives its results to the users of `outputs`."""

    place = operand(OpHandle)
    inputs = optional_operand(ValueHandle)
    outputs = optional_operand(ValueHandle)
    function = optional_operand(OpHandle)
    insert_after = optional_attribute(UnitKind, default=False)
    function_name = optional_attribute(SymbolRefKind)
    call = result(OpHandle)
    conversions = region("optional")
    syntax = (
        "($function_name^)? ($function^)? (`(` $inputs^ `)`)? (`->` $outputs^)? (`after` $insert_after^):(`before`)?"
        " $place ($conversions^)?" + SIGNATURE
    )

    def verify_regions(self) -> None:
        if bool(self.function) == bool(self.function_name):
            raise self.error("needs either the name of a function or a handle to one")
        if not all(isinstance(op, CastShapeDynamicDims) for op in self.conversions.walk()):
            raise self.error("may hold only type conversions")
