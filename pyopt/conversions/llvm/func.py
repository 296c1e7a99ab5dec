"""Lowers functions, calls and returns.

A memref argument is passed as the members of its descriptor, and several results as one struct. Each function
also gets a wrapper `_mlir_ciface_NAME` for C, which passes descriptors and struct results by pointer.
"""

from collections.abc import Sequence
from typing import Any

from pyopt.conversions.llvm.building import stack_slot, struct_of
from pyopt.conversions.llvm.descriptors import ALIGNED, Descriptor, from_arguments, to_arguments
from pyopt.conversions.llvm.types import LlvmRewriter, LlvmTypes
from pyopt.dialects import func, gpu, llvm
from pyopt.ir.attributes import NO_ATTRIBUTES, UNIT, DictAttr
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def function(op: func.Func, rewriter: LlvmRewriter) -> Op:
    has_wrapper = not rewriter.types.bare_pointers
    attributes = op.extra_attributes
    if has_wrapper and not rewriter.types.is_2021:
        attributes = attributes.set("llvm.emit_c_interface", UNIT)
    body = rewriter.take(op.body)
    lowered = rewriter.add(
        llvm.Func(
            body=body,
            sym_visibility=op.sym_visibility,
            no_inline=op.no_inline,
            attributes=attributes,
            **signature_fields(op, rewriter.types),
        )
    )
    rewriter.convert_signatures(body, expand_entry=True)
    if has_wrapper:
        _add_wrapper(op, lowered, rewriter)
    return lowered


@lowering
def call(op: func.Call, rewriter: LlvmRewriter) -> Sequence[Value]:
    arguments = [part for argument in op.arguments for part in _passed_as(rewriter, argument)]
    output = _result_type(rewriter.types, op.result_types) if op.results else None
    results = rewriter.add(llvm.Call(arguments, callee=op.callee, output=output)).results
    if len(op.results) < 2:
        return results
    return [rewriter.value(llvm.ExtractValue(results[0], position=(at,))) for at in range(len(op.results))]


@lowering
def return_(op: func.Return | gpu.Return, rewriter: LlvmRewriter) -> Op:
    values = rewriter.converted_all(op.values)
    if len(values) < 2:
        return llvm.Return(*values)
    return llvm.Return(struct_of(rewriter, _result_type(rewriter.types, op.operand_types), values))


def signature_fields(op: FunctionLike, types: LlvmTypes) -> dict[str, Any]:
    """The name, type and argument attributes of the `llvm.func` that `op` becomes."""
    inputs, results = op.signature.inputs, op.signature.results
    groups = [types.expand(type) for type in inputs]
    fields: dict[str, Any] = {
        "sym_name": op.sym_name,
        "function_type": llvm.FuncType(_result_type(types, results), tuple(part for group in groups for part in group)),
        "res_attrs": op.res_attrs if len(results) == 1 else None,
    }
    if op.arg_attrs:
        fields["arg_attrs"] = tuple(
            attributes
            for group, given in zip(groups, op.arg_attrs, strict=True)
            for attributes in _spread(given, group)
        )
    return fields


def _spread(attributes: DictAttr, parts: Sequence[Type]) -> list[DictAttr]:
    """What is said of a memref, such as `llvm.noalias`, holds for the one pointer through which it is accessed."""
    return [attributes if len(parts) == 1 or at == ALIGNED else NO_ATTRIBUTES for at in range(len(parts))]


def _result_type(types: LlvmTypes, results: Sequence[Type]) -> Type:
    converted = tuple(map(types.convert, results))
    if len(converted) > 1:
        return llvm.StructType(converted)
    return converted[0] if converted else llvm.VoidType()


def _passed_as(rewriter: LlvmRewriter, argument: Value) -> Sequence[Value]:
    if not isinstance(argument.type, MemRefType):
        return [rewriter.converted(argument)]
    memref = Descriptor(rewriter, argument)
    return [memref.member(ALIGNED)] if rewriter.types.bare_pointers else to_arguments(rewriter, memref.struct)


# The interface for C.


def _add_wrapper(op: func.Func, lowered: llvm.Func, rewriter: LlvmRewriter) -> None:
    """C calls a defined function through the wrapper, and supplies the wrapper of one that is only declared."""
    types, result = rewriter.types, lowered.llvm_type.result
    inputs = [
        types.pointer(types.convert(type)) if isinstance(type, MemRefType) else types.convert(type)
        for type in op.signature.inputs
    ]
    if isinstance(result, llvm.StructType):
        inputs, result = [types.pointer(result), *inputs], llvm.VoidType()
    wrapper = llvm.Func(
        sym_name=f"_mlir_ciface_{op.sym_name}",
        function_type=llvm.FuncType(result, tuple(inputs)),
        sym_visibility=op.sym_visibility,
        attributes=NO_ATTRIBUTES.set("llvm.emit_c_interface", lowered.attributes.get("llvm.emit_c_interface")),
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
        if isinstance(type, MemRefType):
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
        if isinstance(type, MemRefType):
            descriptor = from_arguments(rewriter, type, parts)
            parts = [stack_slot(rewriter, descriptor.type)]
            rewriter.add(llvm.Store(descriptor, parts[0]))
        arguments += parts
    results = _call(rewriter, wrapper, arguments)
    if result_slot:
        results = rewriter.add(llvm.Load(result_slot, result=result)).results
    rewriter.add(llvm.Return(*results))
