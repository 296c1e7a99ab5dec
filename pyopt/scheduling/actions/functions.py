"""Signatures and calls."""

from collections.abc import Sequence

from pyopt.dialects import func, tensor, transform
from pyopt.dialects._shaped.sizes import cast_to, only_forgets
from pyopt.dialects.builtin import Module
from pyopt.ir.graph import Value, types_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import action
from pyopt.transforms.signatures import calls_of, merge_repeated_arguments, reorder_signature


def _function_in(module: Op, op: transform.SignatureChange) -> func.Func:
    if not isinstance(function := Symbols().lookup_in(module, op.function_name), func.Func):
        raise module.error(f"has no function {op.function_name}")
    return function


@action
def replace_func_signature(op: transform.ReplaceFuncSignature, module: Module) -> tuple[Op, Op]:
    function = _function_in(module, op)
    if not op.adjust_func_calls and (calls := calls_of(function)):
        raise calls[0].error("would no longer fit its function; add {adjust_func_calls}")
    reorder_signature(function, op.args_interchange, op.results_interchange)
    return module, function


@action
def deduplicate_func_args(op: transform.DeduplicateFuncArgs, module: Module) -> tuple[Op, Op]:
    merge_repeated_arguments(function := _function_in(module, op))
    return module, function


@action
def cast_and_call(
    op: transform.CastAndCall, place: Op, inputs: list[Value], outputs: list[Value], function: func.Func | None
) -> Op:
    if not place.enclosing(FunctionLike):
        raise place.error("is in no function, so no call can stand beside it")
    callee = Symbols().lookup(place, op.function_name) if op.function_name else function
    if not isinstance(callee, func.Func):
        raise place.error(f"sees no function {op.function_name}")
    signature = callee.function_type
    if not (_can_cast(op, types_of(inputs), signature.inputs) and _can_cast(op, types_of(outputs), signature.results)):
        raise callee.error("has a signature that the inputs and outputs don't fit, with the conversions given")
    rewriter = Rewriter.after(place) if op.insert_after else Rewriter(place)
    arguments = [cast_to(rewriter, *pair) for pair in zip(inputs, signature.inputs, strict=True)]
    call = rewriter.add(func.Call(arguments, callee=callee.sym_name, outputs=signature.results))
    fed = {call, *(argument.owner for argument in arguments if argument not in inputs)}
    for output, result in zip(outputs, call.results, strict=True):
        users, new = [user for user in output.users if user not in fed], cast_to(rewriter, result, output.type)
        for user in users:
            rewriter.set_operands(user, [new if it is output else it for it in user.operands])
    return call


def _can_cast(op: transform.CastAndCall, own: Sequence[Type], declared: Sequence[Type]) -> bool:
    rules = [it for it in op.conversions.walk() if isinstance(it, transform.CastShapeDynamicDims)]

    def fits(type: Type, target: Type) -> bool:
        is_castable = isinstance(type, TensorType) and tensor.can_cast(type, target)
        return type is target or (
            is_castable and any(it.ignore_dynamic_info or only_forgets(type, target) for it in rules)
        )

    return len(own) == len(declared) and all(map(fits, own, declared))
