"""The wrapper `_mlir_ciface_NAME` of a function, which passes descriptors and struct results by pointer."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import spill, stack_slot
from pyopt.conversions.llvm.descriptors import from_arguments, to_arguments
from pyopt.conversions.llvm.types import AnyMemRef, LlvmRewriter
from pyopt.dialects import func, llvm
from pyopt.ir.attributes import NO_ATTRIBUTES
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.rewrite.conversion import Refused

C_INTERFACE = "llvm.emit_c_interface"  # on a function, it asks for a wrapper
WRAPPER_PREFIX = "_mlir_ciface_"


def add_wrapper(op: func.Func, lowered: llvm.Func, rewriter: LlvmRewriter) -> None:
    """C calls a defined function through the wrapper, and supplies the wrapper of one that is only declared."""
    types, result = rewriter.types, lowered.llvm_type.result
    if lowered.llvm_type.is_variadic:
        raise Refused("a function with variadic arguments can't have a wrapper for C")
    inputs = [
        types.pointer(types.convert(type)) if isinstance(type, AnyMemRef) else types.convert(type)
        for type in op.signature.inputs
    ]
    arg_attrs, res_attrs = op.arg_attrs, lowered.res_attrs
    if isinstance(result, llvm.StructType):
        inputs, result = [types.pointer(result), *inputs], llvm.VoidType()
        arg_attrs, res_attrs = arg_attrs and (NO_ATTRIBUTES, *arg_attrs), None
    wrapper = llvm.Func(
        sym_name=WRAPPER_PREFIX + op.sym_name,
        function_type=llvm.FuncType(result, tuple(inputs)),
        sym_visibility=op.sym_visibility,
        arg_attrs=arg_attrs,
        res_attrs=res_attrs,
        attributes=lowered.extra_attributes,
    )
    rewriter.add(wrapper)
    if lowered.body.blocks:
        with rewriter.at(_add_entry(wrapper)):
            _call_from_c(op, lowered, rewriter)
    else:
        lowered.linkage = "private"
        with rewriter.at(_add_entry(lowered)):
            _call_into_c(op, lowered, wrapper, rewriter)


def _add_entry(function: llvm.Func) -> Block:
    return function.body.insert(Block(function.signature.inputs, function.location))


def _call(builder: Builder, callee: llvm.Func, arguments: Sequence[Value]) -> tuple[Value, ...]:
    output = next(iter(callee.signature.results), None)
    return builder.add(llvm.Call(arguments, callee=callee.sym_name, output=output)).results


def _call_from_c(op: func.Func, lowered: llvm.Func, rewriter: LlvmRewriter) -> None:
    given = list(rewriter.block.arguments)
    result_slot = given.pop(0) if isinstance(lowered.llvm_type.result, llvm.StructType) else None
    arguments = []
    for type, argument in zip(op.signature.inputs, given, strict=True):
        if isinstance(type, AnyMemRef):
            descriptor = rewriter.value(llvm.Load(argument, result=rewriter.types.convert(type)))
            arguments += to_arguments(rewriter, descriptor)
        else:
            arguments.append(argument)
    results = _call(rewriter, lowered, arguments)
    if result_slot:
        rewriter.add(llvm.Store(results[0], result_slot))
    rewriter.add(llvm.Return() if result_slot else llvm.Return(*results))


def _call_into_c(op: func.Func, lowered: llvm.Func, wrapper: llvm.Func, rewriter: LlvmRewriter) -> None:
    given, result = iter(rewriter.block.arguments), lowered.llvm_type.result
    result_slot = stack_slot(rewriter, result) if isinstance(result, llvm.StructType) else None
    arguments = [result_slot] if result_slot else []
    for type in op.signature.inputs:
        parts = [next(given) for _ in rewriter.types.expand(type)]
        if isinstance(type, AnyMemRef):
            parts = [spill(rewriter, from_arguments(rewriter, type, parts))]
        arguments += parts
    results = _call(rewriter, wrapper, arguments)
    if result_slot:
        results = rewriter.add(llvm.Load(result_slot, result=result)).results
    rewriter.add(llvm.Return(*results))
